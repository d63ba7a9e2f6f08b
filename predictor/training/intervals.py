"""Sets levels, intervals and SDs from the errors that a model makes on texts it has not seen."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from tqdm import tqdm

from predictor.errors import InputError
from predictor.measures import MEASURES, Values, by_name, link, unlink
from predictor.models.calibration import COVERAGE, USUAL, Calibration, Margin, calibration_key
from predictor.training.corpora import Dataset
from predictor.training.learner import Learner
from predictor.training.targets import USUAL_CORPUS

FOLDS = 4
_LEAST_WORDS = 20

Figures = dict[str, list[float]]
"""A few numbers for each of some measures."""


def on_own_calibrations(
    normalised: np.ndarray, data: Dataset, calibrations: dict[str, Calibration]
) -> Values:
    """The measures and their intervals, each corpus on its own calibration or else the usual."""
    usual = calibrations[USUAL]
    predicted: Values = {}
    for key, rows in data.groups.items():
        calibration = calibrations.get(calibration_key(*key), usual)
        values = calibration.apply(by_name(usual.offset, normalised[rows]))
        for name, column in (values | calibration.bounds(values)).items():
            predicted.setdefault(name, np.full(len(data.words), np.nan))[rows] = column
    return predicted


def cross_validate(learner: Learner, rows: np.ndarray) -> Values:
    """The measures of the words in `rows`, each predicted without its text or its translations."""
    data = learner.data
    folds = np.full(len(rows), -1)
    folds[rows] = data.words[rows].groupby(["corpus", "text_id"]).ngroup() % FOLDS
    if folds.max() < FOLDS - 1:
        raise InputError(f"Training needs at least {FOLDS} texts outside the test split.")
    known = learner.base.manifest.calibrations if learner.base else {}
    predicted = {name: np.full(len(rows), np.nan) for name in learner.measures}
    for fold in tqdm(range(FOLDS), "cross-validation", disable=None):
        held_out = folds == fold
        calibrations = known | learner.learn(rows & ~held_out, rough=True).calibrations
        values = on_own_calibrations(learner.predict(held_out), data.where(held_out), calibrations)
        for name, column in predicted.items():
            column[held_out] = values[name]
    return predicted


def with_intervals(
    calibrations: dict[str, Calibration], data: Dataset, predicted: Values
) -> dict[str, Calibration]:
    """The calibrations with margins, and with their levels and SDs corrected.

    Each gets its own, as its number of readers sets its noise. The errors include the screen's
    effects, which any study will have.
    """
    labels = data.labels(list(predicted))
    shifts, sd_lines, margins = {}, {}, {}
    for group, rows in data.groups.items():
        if (key := calibration_key(*group)) in calibrations:
            observed, linked = _at(labels, rows), link(_at(predicted, rows))
            shifts[key] = _shifts(observed, _at(predicted, rows))
            shifted = unlink({name: it + shifts[key].get(name, 0) for name, it in linked.items()})
            sd_lines[key], margins[key] = _sd_lines(observed, shifted), _margins(observed, shifted)

    # A new model's borrowed lines move with the usual ones. A base model's have moved already.
    is_new = USUAL in calibrations
    usual_shifts = _usual(shifts) if is_new else {}
    usual = {name: Margin(*it) for name, it in _usual(margins).items()}
    if is_new and (lacking := [m for m in predicted if MEASURES[m].interval and m not in usual]):
        raise InputError(f"Training needs at least {_LEAST_WORDS} words with a {lacking[0]}.")
    result = {}
    for key, calibration in calibrations.items():
        offset, slope = dict(calibration.offset), dict(calibration.slope)
        for name, (shift,) in (usual_shifts | shifts.get(key, {})).items():
            offset[name] = round(offset[name] + shift, 5)
        for sd, (shift, scale) in sd_lines.get(key, {}).items():
            offset[sd] = round(shift + scale * offset[sd], 5)
            slope[sd] = round(scale * slope[sd], 5)
        own = {name: Margin(*it) for name, it in margins.get(key, {}).items()}
        result[key] = Calibration(
            offset, slope, (calibration.margins or usual) | own, calibration.recorded
        )
    return result


def _usual(figures: dict[str, Figures]) -> Figures:
    """For each measure, the median over ordinary reading, or failing that over all corpora."""
    ordinary = [own for key, own in figures.items() if key.startswith(f"{USUAL_CORPUS}/")]
    return {
        name: np.median(held, axis=0).round(4).tolist()
        for some in (figures.values(), ordinary)
        for name in MEASURES
        if (held := [own[name] for own in some if name in own])
    }


def _shifts(observed: Values, predicted: Values) -> Figures:
    """For each measure, the shift of its offset that gives the predictions the observed mean.

    The mean of logs lies below the log of the mean, and the more so the fewer the readers.
    """
    shifts = {}
    for name, column in observed.items():
        known = np.isfinite(column)
        if not MEASURES[name].is_sd and known.sum() >= _LEAST_WORDS:
            ours = {other: it[known].mean(keepdims=True) for other, it in predicted.items()}
            theirs = {
                other: pd.Series(it[known]).agg(["mean"]).to_numpy()
                for other, it in observed.items()
            }
            shifts[name] = (link(theirs, ours)[name] - link(ours)[name]).tolist()
    return shifts


def _at(values: Values, rows: np.ndarray) -> Values:
    return {name: column[rows] for name, column in values.items()}


def _sd_lines(observed: Values, predicted: Values) -> dict[str, tuple[float, float]]:
    """The best blend of a fixed multiple of the mean and the predicted SD, for each SD."""
    lines = {}
    for sd, column in observed.items():
        known = np.isfinite(column)
        if MEASURES[sd].is_sd and known.sum() >= _LEAST_WORDS:
            terms = np.column_stack([predicted[MEASURES[sd].relative_to], predicted[sd]])
            (shift, scale), _ = nnls(terms[known], column[known])
            lines[sd] = (float(shift), float(scale))
    return lines


def _margins(observed: Values, predicted: Values) -> Figures:
    """The `Margin` of each measure that has an interval, and enough labels here to set it."""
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
        margins[name] = [round(float(value), 4) for value in (low, high, power)]
    return margins
