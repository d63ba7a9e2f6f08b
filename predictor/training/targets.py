"""Training targets: labels that are weighted, and normalised by each corpus's calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from predictor.errors import InputError
from predictor.languages import LANGUAGES
from predictor.measures import MEASURES, Measure, Values, link
from predictor.models.calibration import USUAL, Calibration, calibration_key
from predictor.training.corpora import Dataset

USUAL_CORPUS = "MECO"
"""The corpus of ordinary paragraph reading. It sets the usual calibration, and counts fourfold."""

_YARDSTICK = ("width", "zipf", "stem_zipf")
_ASSUMED_READERS = 30
_HALF_WEIGHT_READERS = 12
_SLOPE_PRIOR_SD = 0.15


@dataclass(frozen=True)
class Targets:
    """What a predictor is fitted to. Both matrices have a row a word and a column a measure.

    What is unknown or held out is zero in both.
    """

    measures: Sequence[str]
    normalised: np.ndarray
    weights: np.ndarray
    calibrations: dict[str, Calibration]
    reported: dict[str, str]

    @property
    def mask(self) -> np.ndarray:
        """True for the words that have anything to learn from."""
        return np.asarray(self.weights.any(axis=1))


def make_targets(
    data: Dataset,
    measures: Sequence[str],
    rows: np.ndarray,
    by_base: Values | None = None,
    usual: Calibration | None = None,
) -> Targets:
    """The targets for `rows`. Fine-tuning calibrates against the base model's predictions."""
    linked = np.column_stack(list(link(data.labels(measures)).values()))
    weights = np.column_stack([_weights(data.words, MEASURES[name]) for name in measures])
    weights *= rows[:, None] * np.isfinite(linked)
    linked = np.where(weights > 0, linked, 0)
    groups = {
        key: members
        for key, members in data.words.groupby(["corpus", "language"]).indices.items()
        if weights[members].any()
    }
    normalised = np.zeros_like(linked)
    offsets, slopes = np.full((2, len(groups), len(measures)), np.nan)
    for column, name in enumerate(measures):
        values, weight = linked[:, column], weights[:, column]
        known = {n: members for n, members in enumerate(groups.values()) if weight[members].any()}
        if by_base is not None:
            effect = by_base[name]
        elif known:
            effect = _shared_effect(data, values, weight, list(known.values()))
        else:
            raise InputError(f"No training word has a value for {name}. Fine-tune instead.")
        for n, members in known.items():
            offset, slope = _fit_line(effect[members], values[members], weight[members])
            offsets[n, column], slopes[n, column] = offset, slope
            normalised[members, column] = (values[members] - offset) / slope

    in_ms = np.array([data.words.in_ms.iloc[members[0]] for members in groups.values()])
    ordinary = np.array([corpus == USUAL_CORPUS for corpus, _ in groups])

    def mean(table: np.ndarray) -> dict[str, float]:
        """The mean over ordinary reading; for what that lacks, over all corpora in milliseconds."""
        first, second = (pd.DataFrame(table[r], columns=measures).mean() for r in (ordinary, in_ms))
        return _filled(first.to_numpy(), dict(second))

    usual = usual or Calibration(mean(offsets), mean(slopes))
    calibrations = {
        calibration_key(*key): Calibration(
            _filled(offsets[n], usual.offset), _filled(slopes[n], usual.slope)
        )
        for n, key in enumerate(groups)
    } | {USUAL: usual}
    sizes = {key: len(members) for n, (key, members) in enumerate(groups.items()) if in_ms[n]}
    return Targets(measures, normalised * (weights > 0), weights, calibrations, _reported(sizes))


def _weights(words: pd.DataFrame, measure: Measure) -> np.ndarray:
    """Each label's weight. A mean over more readers is less noisy, with returns that diminish."""
    readers = words.n_readers.fillna(_ASSUMED_READERS)
    fixated = words.n_fixated.fillna(readers * words.fix_prob.fillna(0.7))
    counts = {"n_readers": readers, "n_fixated": fixated}[measure.count_column].to_numpy()
    if measure.sd_of:
        counts = np.maximum(counts - 1, 0)
    emphasis = np.where(words.corpus == USUAL_CORPUS, 4, 1)
    # RSC's first fixation on a sentence lasts about 140 ms longer than any later one,
    # whatever the word: that is the start of the trial, not reading.
    emphasis[((words.corpus == "RSC") & (words.pos == 0)).to_numpy()] = 0
    weights: np.ndarray = emphasis * counts / (counts + _HALF_WEIGHT_READERS)
    return weights


def _shared_effect(
    data: Dataset, values: np.ndarray, weight: np.ndarray, groups: list[np.ndarray]
) -> np.ndarray:
    """The effect of length and frequency within corpora.

    Calibrating against it keeps a corpus of hard texts from looking like slow readers.
    """
    yardstick = np.log1p(data.feature_columns(_YARDSTICK), dtype=np.float64)
    centred = np.column_stack([values, yardstick])
    for members in groups:
        centred[members] -= np.average(centred[members], axis=0, weights=weight[members])
    effect = yardstick @ Ridge().fit(centred[:, 1:], centred[:, 0], weight).coef_
    shared: np.ndarray = effect - np.average(effect, weights=weight)
    return shared


def _fit_line(effect: np.ndarray, values: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """A weighted regression's offset and slope. Where data is scarce, the slope tends to 1."""
    mean_effect, mean_value = (np.average(v, weights=weight) for v in (effect, values))
    x, y = effect - mean_effect, values - mean_value
    prior = np.average(y**2, weights=weight) / _SLOPE_PRIOR_SD**2 + 1e-9
    slope = max((np.sum(weight * x * y) + prior) / (np.sum(weight * x * x) + prior), 0.3)
    return mean_value - slope * mean_effect, slope


def _filled(values: np.ndarray, usual: dict[str, float]) -> dict[str, float]:
    """The values by the names of their measures, with the usual one in place of NaN."""
    return {
        name: round(float(fallback if np.isnan(value) else value), 5)
        for value, (name, fallback) in zip(values, usual.items(), strict=True)
    }


def _reported(sizes: dict[tuple[str, str], int]) -> dict[str, str]:
    """The calibration that each language is reported on: its usual corpus's, or its largest's."""
    ranked = sorted(
        sizes, key=lambda key: (key[0] == LANGUAGES[key[1]].calibration_corpus, sizes[key])
    )
    return {language: calibration_key(corpus, language) for corpus, language in ranked}
