"""Grows a stage: a random forest, boosted trees, or a cautious correction to another model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Ridge, RidgeCV
from tqdm import tqdm

from predictor.measures import MEASURES, Measure
from predictor.models.stages import Stage, Trend, tree_inputs, trend_terms
from predictor.models.trees import Trees
from predictor.training.targets import Targets

_WORDS_A_TREE = 30_000
_NO_TREES = Trees(
    *(np.zeros(1, kind) for kind in (int, np.uint8, np.float32, np.int32, np.float16))
)

FitTrees = Callable[[Measure, np.ndarray, np.ndarray, np.ndarray], tuple[Trees, np.ndarray | None]]
"""From inputs, values and weights to trees, and any out-of-bag predictions for those inputs."""


def grow_forest(features: np.ndarray, targets: Targets) -> Stage:
    return _grow(features, targets, _random_forest)


def grow_boosted(features: np.ndarray, targets: Targets) -> Stage:
    return _grow(features, targets, _boosted)


def grow_correction(features: np.ndarray, targets: Targets, by_base: np.ndarray) -> Stage:
    """A stage that adds what a base model misses, as far as held-out words bear it out."""
    missed = replace(targets, normalised=targets.normalised - by_base)
    return _grow(features, missed, _cautious_forest, cautious=True)


def _grow(features: np.ndarray, targets: Targets, fit: FitTrees, cautious: bool = False) -> Stage:
    stage, first = Stage({}), np.zeros(len(features))
    for column, name in enumerate(tqdm(targets.measures, "trees", disable=None, leave=False)):
        rows = targets.weights[:, column] > 0
        if rows.sum() < 2:
            nothing = np.zeros(features.shape[1])
            stage.measures[name] = Trend(nothing, nothing, np.array(0.0)), _NO_TREES
            continue
        wanted, weights = targets.normalised[rows, column], targets.weights[rows, column]
        line = _fit_trend(features[rows], wanted, weights, cautious)
        trend = line.predict(features)
        inputs = tree_inputs(features, trend, first)
        trees, out_of_bag = fit(MEASURES[name], inputs[rows], wanted - trend[rows], weights)
        if column == 0 and out_of_bag is not None:  # It is as wrong as a prediction in use.
            first = trend + trees.predict(inputs)
            first[rows] = trend[rows] + out_of_bag
        stage.measures[name] = line, trees
    return stage


def _fit_trend(
    features: np.ndarray, wanted: np.ndarray, weights: np.ndarray, cautious: bool
) -> Trend:
    ceiling = np.quantile(features[:: len(features) // 20_000 + 1], 0.999, axis=0)
    terms = trend_terms(features, ceiling)
    spread = terms.std(axis=0).clip(0.1) if cautious else np.ones(terms.shape[1])
    ridge = RidgeCV(np.logspace(1, 6, 11)) if cautious else Ridge(alpha=10)
    ridge.fit(terms / spread, wanted, weights)
    return Trend(ceiling, ridge.coef_ / spread, np.array(ridge.intercept_))


def _random_forest(
    measure: Measure, inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray
) -> tuple[Trees, np.ndarray]:
    count, leaf_words = measure.trees
    forest = RandomForestRegressor(
        count,
        min_samples_leaf=leaf_words,
        max_features=0.3,
        max_samples=min(len(inputs), _WORDS_A_TREE),
        n_jobs=-1,
        random_state=0,
    ).fit(inputs, wanted, weights)
    total, votes = np.zeros((2, len(inputs)))
    for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = np.bincount(drawn, minlength=len(inputs)) == 0
        total += tree.predict(inputs, check_input=False) * unseen
        votes += unseen
    return forest_arrays(forest), total / np.maximum(votes, 1)


def _cautious_forest(
    measure: Measure, inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray
) -> tuple[Trees, None]:
    """A small forest, scaled by the slope of the values on its out-of-bag predictions."""
    small = replace(measure, trees=(measure.trees[0] // 2, 3 * measure.trees[1]))
    trees, out_of_bag = _random_forest(small, inputs, wanted, weights)
    slope = np.sum(weights * out_of_bag * wanted) / (np.sum(weights * out_of_bag**2) + 1e-12)
    scaled = replace(trees, value=(trees.value * min(slope, 1)).astype(np.float16))
    return scaled if slope > 0 else _NO_TREES, None


def _boosted(
    measure: Measure, inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray
) -> tuple[Trees, None]:
    rounds = 2 * measure.trees[0]
    model = HistGradientBoostingRegressor(
        max_iter=rounds,
        learning_rate=min(9 / rounds, 0.12),
        max_leaf_nodes=24,
        min_samples_leaf=100,
        max_features=0.2,
        max_bins=63,
        l2_regularization=20,
        early_stopping=False,
        random_state=0,
    )
    return boosted_arrays(model.fit(inputs, wanted, weights)), None


def forest_arrays(forest: RandomForestRegressor) -> Trees:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    return _as_arrays([(t.feature, t.threshold, t.children_right, t.value[:, 0, 0]) for t in trees])


def boosted_arrays(model: HistGradientBoostingRegressor) -> Trees:
    """The trees, scaled so that their mean is their sum. scikit-learn keeps them private."""
    trees, start = [tree.nodes for (tree,) in model._predictors], model._baseline_prediction.item()
    return _as_arrays(
        [
            (t["feature_idx"], t["num_threshold"], t["right"], start + len(trees) * t["value"])
            for t in trees
        ]
    )


def _as_arrays(trees: list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]) -> Trees:
    """Trees from each one's features, thresholds, right children and values, depth first."""
    features, exact, rights, values = map(np.concatenate, zip(*trees, strict=True))
    sizes = np.array([len(tree[0]) for tree in trees])
    roots, rounded = np.cumsum(sizes) - sizes, exact.astype(np.float32)
    to_right = (rights - np.arange(len(rights)) + np.repeat(roots, sizes)).clip(0)
    return Trees(
        roots=roots,
        feature=features.clip(0).astype(np.uint8),
        # Rounding a threshold up could carry it past the next value of the feature.
        threshold=np.where(rounded > exact, np.nextafter(rounded, -np.inf), rounded),
        to_right=to_right.astype(np.int32),
        value=np.where(to_right, 0, values).astype(np.float16),
    )
