"""Sets intervals and SDs from the errors that a model makes on texts it has not seen."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from tqdm import tqdm

from predictor.errors import InputError
from predictor.models.folder import USUAL, level_key
from predictor.models.measures import COVERAGE, FIX_PROB, MEANS, SDS, Level, Margin
from predictor.training.learner import Learner
from predictor.training.levels import USUAL_CORPUS

FOLDS = 4
_LEAST_WORDS = 20


def on_own_levels(
    shapes: np.ndarray, words: pd.DataFrame, levels: dict[str, Level]
) -> list[tuple[np.ndarray, Level, np.ndarray]]:
    """The rows, level and predicted measures of each corpus and language."""
    groups = words.groupby(["corpus", "language"]).indices.items()
    found = [(rows, levels.get(level_key(*key), levels[USUAL])) for key, rows in groups]
    return [(rows, level, level.apply(shapes[rows])) for rows, level in found]


def cross_validate(learner: Learner) -> np.ndarray:
    """Each word's measures, predicted without its text or that text's translations."""
    words = learner.data.words
    folds = words.groupby(["corpus", "text_id"]).ngroup().to_numpy() % FOLDS
    if len(set(folds)) < FOLDS:
        raise InputError(f"Training needs at least {FOLDS} texts outside the test split.")
    predicted = np.empty(learner.data.labels.shape)
    for fold in tqdm(range(FOLDS), "cross-validation", disable=None):
        held_out = np.flatnonzero(folds == fold)
        targets = learner.learn(folds != fold, rough=True)
        shapes = learner.shapes(folds == fold)
        for rows, _, values in on_own_levels(shapes, words.iloc[held_out], targets.levels):
            predicted[held_out[rows]] = values
    return predicted


def calibrated(
    levels: dict[str, Level], learner: Learner, predicted: np.ndarray
) -> dict[str, Level]:
    """Calibrate each corpus by itself, as its number of readers sets its noise."""
    words, observed = learner.data.words, learner.data.labels
    corpora = words.groupby("corpus").indices
    margins = {name: _margins(observed[rows], predicted[rows]) for name, rows in corpora.items()}
    usual = levels[USUAL].margins or margins.get(USUAL_CORPUS) or _margins(observed, predicted)
    if not usual:
        raise InputError(f"Training needs at least {_LEAST_WORDS} words with reading times.")
    lines = {name: _sd_lines(observed[rows], predicted[rows]) for name, rows in corpora.items()}

    result = {}
    for key, level in levels.items():
        corpus = key.rpartition("/")[0]
        offset, slope = list(level.offset), list(level.slope)
        for sd, (shift, scale) in lines.get(corpus, {}).items():
            offset[sd], slope[sd] = (
                round(shift + scale * offset[sd], 5),
                round(scale * slope[sd], 5),
            )
        result[key] = Level(offset, slope, margins.get(corpus) or usual)
    return result


def _sd_lines(observed: np.ndarray, predicted: np.ndarray) -> dict[int, tuple[float, float]]:
    """The best blend of a fixed multiple of the mean and the predicted SD, for each SD."""
    lines = {}
    for mean, sd in zip(MEANS, SDS, strict=True):
        known = np.isfinite(observed[:, sd])
        if known.sum() >= _LEAST_WORDS:
            (shift, scale), _ = nnls(predicted[known][:, [mean, sd]], observed[known, sd])
            lines[sd] = (float(shift), float(scale))
    return lines


def _margins(observed: np.ndarray, predicted: np.ndarray) -> list[Margin]:
    margins = []
    for mean in MEANS:
        known = np.isfinite(observed[:, mean])
        if known.sum() < _LEAST_WORDS:
            return []
        errors = np.log(observed[known, mean] / predicted[known, mean])
        chances = predicted[known, FIX_PROB]
        power = np.polyfit(np.log(chances), np.log(np.abs(errors) + 0.01), 1)[0].clip(-1, 0)
        tails = np.quantile(errors / chances**power, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
        low, high = min(tails[0], 0), max(tails[1], 0)
        margins.append(Margin(*(round(float(value), 4) for value in (low, high, power))))
    return margins
