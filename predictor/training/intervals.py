"""Sets intervals and SDs from the errors that a model makes on texts it has not seen."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from tqdm import tqdm

from predictor.errors import InputError
from predictor.measures import MEASURES, Values, by_name
from predictor.models.calibration import COVERAGE, USUAL, Calibration, Margin, calibration_key
from predictor.training.corpora import Dataset
from predictor.training.learner import Learner
from predictor.training.targets import USUAL_CORPUS

FOLDS = 4
_LEAST_WORDS = 20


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
    """The calibrations with margins, and with their SDs corrected.

    Each gets its own, as its number of readers sets its noise. The errors include the screen's
    effects, which any study will have.
    """
    observed = data.labels(list(predicted))
    own, margins = {}, {}
    for group, rows in data.groups.items():
        if (key := calibration_key(*group)) in calibrations:
            pair = _at(observed, rows), _at(predicted, rows)
            offset, slope = dict(calibrations[key].offset), dict(calibrations[key].slope)
            for sd, (shift, scale) in _sd_lines(*pair).items():
                offset[sd] = round(shift + scale * offset[sd], 5)
                slope[sd] = round(scale * slope[sd], 5)
            own[key] = replace(calibrations[key], offset=offset, slope=slope)
            margins[key] = _margins(*pair)
    usual = _usual(margins) | _usual(
        {k: it for k, it in margins.items() if k.startswith(f"{USUAL_CORPUS}/")}
    )
    if USUAL in calibrations:
        if lacking := [m for m in predicted if MEASURES[m].interval and m not in usual]:
            raise InputError(f"Training needs at least {_LEAST_WORDS} words with a {lacking[0]}.")
        own[USUAL] = calibrations[USUAL]
    return {
        key: replace(it, margins=(it.margins or usual) | margins.get(key, {}))
        for key, it in own.items()
    }


def _usual(margins: dict[str, dict[str, Margin]]) -> dict[str, Margin]:
    """For each measure, the median of the margins that some calibrations have."""
    return {
        name: Margin(*pd.DataFrame(held).median().round(4).tolist())
        for name in MEASURES
        if (held := [vars(own[name]) for own in margins.values() if name in own])
    }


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
