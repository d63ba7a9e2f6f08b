"""Grows the forest predictor."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from tqdm import tqdm

from predictor.measures import MEASURES
from predictor.models.forest import Forest, Stage, Trend, tree_inputs, trend_terms
from predictor.models.model import Model
from predictor.models.trees import Trees
from predictor.training.learner import Learner
from predictor.training.targets import Targets


class Trainer(Learner):
    forest: Forest

    def _fit(self, targets: Targets, rough: bool) -> None:
        self.forest = grow(self.base, self.features, targets)

    def _predict(self, rows: np.ndarray) -> np.ndarray:
        return self.forest.predict(self.features[rows])

    def save(self, folder: Path) -> dict[str, Any]:
        return self.forest.save(folder)


def grow(base: Model | None, features: np.ndarray, targets: Targets) -> Forest:
    """The base model's forest, if any, with a new stage that learns what it gets wrong."""
    before = Forest.load(base.options.folder, base.manifest) if base else Forest(())
    wanted = targets.normalised - before.predict(features)
    stage, first = Stage({}), np.zeros(len(features))
    for column, name in enumerate(tqdm(targets.measures, "forest", disable=None, leave=False)):
        rows = targets.weights[:, column] > 0
        if not rows.any():  # Fine-tuning on data without this measure corrects nothing.
            rows, wanted[:, column] = targets.mask, 0
        weights = np.maximum(targets.weights[rows, column], 1e-6)
        line = _fit_trend(features[rows], wanted[rows, column], weights)
        trend = line.predict(features)
        inputs = tree_inputs(features, trend, first)
        count, leaf_words = MEASURES[name].trees
        forest = RandomForestRegressor(
            count, min_samples_leaf=leaf_words, max_features=0.3, n_jobs=-1, random_state=column
        ).fit(inputs[rows], (wanted[:, column] - trend)[rows], weights)
        if column == 0:
            first = trend + _out_of_bag(forest, inputs, np.flatnonzero(rows))
        stage.measures[name] = line, as_arrays(forest)
    return Forest((*before.stages, stage))


def _fit_trend(features: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> Trend:
    ceiling = np.quantile(features, 0.999, axis=0)
    ridge = Ridge(alpha=10).fit(trend_terms(features, ceiling), wanted, weights)
    return Trend(ceiling, ridge.coef_, np.array(ridge.intercept_))


def _out_of_bag(forest: RandomForestRegressor, inputs: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each word's prediction by the trees that never saw it, which is as wrong as one in use."""
    total, votes = np.zeros(len(inputs)), np.zeros(len(inputs))
    for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = np.ones(len(inputs))
        unseen[rows[drawn]] = 0
        total += tree.predict(inputs) * unseen
        votes += unseen
    mean: np.ndarray = total / np.maximum(votes, 1)
    return mean


def as_arrays(forest: RandomForestRegressor) -> Trees:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    sizes = np.array([tree.node_count for tree in trees])
    exact = np.concatenate([tree.threshold for tree in trees])
    rounded = exact.astype(np.float32)
    return Trees(
        roots=np.cumsum(sizes) - sizes,
        feature=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.uint8),
        # Rounding a threshold up could carry it past the next value of the feature.
        threshold=np.where(rounded > exact, np.nextafter(rounded, -np.inf), rounded),
        to_right=np.concatenate(
            [(tree.children_right - np.arange(tree.node_count)).clip(0) for tree in trees]
        ).astype(np.int32),
        value=np.concatenate([tree.value[:, 0, 0] for tree in trees]).astype(np.float16),
    )
