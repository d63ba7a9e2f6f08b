"""Sets intervals and SDs from the errors that a model makes on texts it has not seen."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from tqdm import tqdm

from predictor.errors import InputError
from predictor.measures import MEASURES, Values
from predictor.models.calibration import COVERAGE, USUAL, Calibration, Margin, calibration_key
from predictor.training.learner import Learner
from predictor.training.targets import USUAL_CORPUS

FOLDS = 4
_LEAST_WORDS = 20


def on_own_calibrations(
    normalised: Values, words: pd.DataFrame, calibrations: dict[str, Calibration]
) -> Iterator[tuple[np.ndarray, Calibration, Values]]:
    """The rows, calibration and predicted measures of each corpus and language."""
    for key, rows in words.groupby(["corpus", "language"]).indices.items():
        calibration = calibrations.get(calibration_key(*key), calibrations[USUAL])
        yield rows, calibration, calibration.apply(_at(normalised, rows))


def cross_validate(learner: Learner) -> Values:
    """Each word's measures, predicted without its text or that text's translations."""
    words = learner.data.words
    folds = words.groupby(["corpus", "text_id"]).ngroup().to_numpy() % FOLDS
    if len(set(folds)) < FOLDS:
        raise InputError(f"Training needs at least {FOLDS} texts outside the test split.")
    predicted = {name: np.empty(len(words)) for name in learner.measures}
    for fold in tqdm(range(FOLDS), "cross-validation", disable=None):
        held_out = np.flatnonzero(folds == fold)
        calibrations = learner.learn(folds != fold, rough=True).calibrations
        normalised = learner.normalised(folds == fold)
        for rows, _, values in on_own_calibrations(normalised, words.iloc[held_out], calibrations):
            for name, column in values.items():
                predicted[name][held_out[rows]] = column
    return predicted


def with_intervals(
    calibrations: dict[str, Calibration], learner: Learner, predicted: Values
) -> dict[str, Calibration]:
    """The calibrations with margins, and with their SDs corrected.

    Each corpus gets its own, as its number of readers sets its noise.
    """
    observed = learner.data.labels(learner.measures)
    corpora = {
        name: (_at(observed, rows), _at(predicted, rows))
        for name, rows in learner.data.words.groupby("corpus").indices.items()
    }
    margins = {name: _margins(*pair) for name, pair in corpora.items()}
    lines = {name: _sd_lines(*pair) for name, pair in corpora.items()}
    overall = _margins(observed, predicted) | margins.get(USUAL_CORPUS, {})
    usual = calibrations[USUAL].margins or overall
    if lacking := [m for m in learner.measures if MEASURES[m].interval and m not in usual]:
        raise InputError(f"Training needs at least {_LEAST_WORDS} words with a {lacking[0]}.")

    result = {}
    for key, calibration in calibrations.items():
        corpus = key.rpartition("/")[0]
        offset, slope = dict(calibration.offset), dict(calibration.slope)
        for sd, (shift, scale) in lines.get(corpus, {}).items():
            offset[sd] = round(shift + scale * offset[sd], 5)
            slope[sd] = round(scale * slope[sd], 5)
        result[key] = Calibration(offset, slope, usual | margins.get(corpus, {}))
    return result


def _at(values: Values, rows: np.ndarray) -> Values:
    return {name: column[rows] for name, column in values.items()}


def _sd_lines(observed: Values, predicted: Values) -> dict[str, tuple[float, float]]:
    """The best blend of a fixed multiple of the mean and the predicted SD, for each SD."""
    lines = {}
    for sd, column in observed.items():
        known = np.isfinite(column)
        if (mean := MEASURES[sd].sd_of) and known.sum() >= _LEAST_WORDS:
            terms = np.column_stack([predicted[mean], predicted[sd]])
            (shift, scale), _ = nnls(terms[known], column[known])
            lines[sd] = (float(shift), float(scale))
    return lines


def _margins(observed: Values, predicted: Values) -> dict[str, Margin]:
    """The margin of each measure that has an interval, and enough labels here to set it."""
    margins = {}
    for name, column in observed.items():
        known = np.isfinite(column)
        if not MEASURES[name].interval or known.sum() < _LEAST_WORDS:
            continue
        errors = np.log(column[known] / predicted[name][known])
        chances = predicted["fix_prob"][known]
        power = np.polyfit(np.log(chances), np.log(np.abs(errors) + 0.01), 1)[0].clip(-1, 0)
        tails = np.quantile(errors / chances**power, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
        low, high = min(tails[0], 0), max(tails[1], 0)
        margins[name] = Margin(*(round(float(value), 4) for value in (low, high, power)))
    return margins
