"""Training targets: labels without the screen's effects, normalised and weighted by corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.measures import MEASURES, Measure, by_name, link
from predictor.models.calibration import USUAL, Calibration, calibration_key
from predictor.models.folder import Manifest
from predictor.training.corpora import GROUP, Dataset
from predictor.training.screen import screen_terms, separate

USUAL_CORPUS = "MECO"
"""The corpus of ordinary paragraph reading. It sets the usual calibration, and counts twice."""

_LOGGED = (
    "width zipf stem_zipf capital trailing_punctuation mentions width-1 width+1 zipf-1 zipf+1 "
    "place_in_sentence left_in_sentence"
).split()
_LINEAR = "novelty unfamiliar_width sentence_novelty sentence_familiarity surprisal".split()
_HALF_WEIGHT_READERS = 12
_MOST_WEIGHT = 2000
"""The most that one corpus's words weigh in one language, so that its size does not decide."""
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

    @property
    def mask(self) -> np.ndarray:
        """True for the words that have anything to learn from."""
        return np.asarray(self.weights.any(axis=1))


@dataclass(frozen=True)
class Base:
    """A trained model, with its normalised predictions for a dataset's words."""

    manifest: Manifest
    normalised: np.ndarray


def make_targets(
    data: Dataset, measures: Sequence[str], rows: np.ndarray, base: Base | None = None
) -> Targets:
    """The targets for `rows`.

    Corpora are calibrated against effects that they share, or against a base model's predictions.
    That keeps a corpus of hard texts from looking like slow readers.
    """
    words = data.words.assign(group=data.words.groupby(GROUP).ngroup())
    groups, terms, labels = data.groups, screen_terms(data, bool(base)), data.labels(measures)
    yardstick = base.normalised if base else _yardstick(data)
    normalised, weights = np.zeros((2, len(words), len(measures)))
    lines = np.full((2, len(groups), len(measures)), np.nan)
    reliability = np.ones(len(words))
    linked = link(labels, _by_base(data, base) if base else None)
    for column, (name, values) in enumerate(linked.items()):
        measure = MEASURES[name]
        weight = weights[:, column] = _weights(words, measure, rows & np.isfinite(values))
        if not (known := weight > 0).any():
            if base:
                continue
            raise InputError(f"No training word has a value for {name}. Fine-tune instead.")
        shared = yardstick[:, [column]] if base else yardstick
        effect, screen = np.zeros((2, len(words)))
        effect[known], screen[known] = separate(
            values[known],
            weight[known],
            shared[known],
            terms[known],
            words.loc[known, ["corpus", "group"]],
        )
        effect = shared[:, 0] if base else effect - np.average(effect, weights=weight)
        for number, members in enumerate(groups.values()):
            if len(own := members[known[members]]):
                offset, slope = _fit_line(effect[own], (values - screen)[own], weight[own])
                normalised[own, column] = ((values - screen)[own] - offset) / slope
                lines[:, number, column] = offset, slope
        if name == "trt_ms":
            reliability = _reliability(normalised[:, column] - effect, weight, words.group)
    weights *= reliability[:, None]
    return Targets(measures, normalised, weights, _calibrations(data, measures, lines, base))


def _by_base(data: Dataset, base: Base) -> dict[str, np.ndarray]:
    """The base model's predictions as its users get them."""
    values = {name: np.empty(len(data.words)) for name in base.manifest.measures}
    for (_, *group), rows in data.groups.items():
        own = base.manifest.calibration(*group).apply(by_name(values, base.normalised[rows]))
        for name, column in own.items():
            values[name][rows] = column
    return values


def _yardstick(data: Dataset) -> np.ndarray:
    """The plain effects of length, frequency, repetition and place, which all corpora share."""
    place, left = data.feature_columns(["place_in_sentence", "left_in_sentence"]).T
    logged = np.log1p(data.feature_columns(_LOGGED), dtype=np.float64)
    return np.column_stack(
        [logged, data.feature_columns(_LINEAR), place == 0, place == 1, left == 0]
    )


def _weights(words: pd.DataFrame, measure: Measure, known: np.ndarray) -> np.ndarray:
    """Each label's weight. A mean over more readers is less noisy, with returns that diminish."""
    counts = np.maximum(words[measure.count_column] - measure.is_sd, 0) * known
    each = counts / (counts + _HALF_WEIGHT_READERS)
    crowding = (each.groupby(words.group).transform("sum") / _MOST_WEIGHT).clip(lower=1)
    return np.array(each / crowding * np.where(words.corpus == USUAL_CORPUS, 2, 1))


def _reliability(errors: np.ndarray, weights: np.ndarray, groups: pd.Series) -> np.ndarray:
    """For each word, how closely its corpus follows the shared effects, as a factor around 1."""
    squares = pd.DataFrame({"error": weights * errors**2, "weight": weights})
    totals = squares.groupby(groups).transform("sum")
    overall = squares.error.sum() / squares.weight.sum()
    return np.array((overall / (totals.error / totals.weight)).fillna(1).clip(0.25, 4))


def _fit_line(effect: np.ndarray, values: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """A weighted regression's offset and slope. Where data is scarce, the slope tends to 1."""
    mean_effect, mean_value = (np.average(v, weights=weight) for v in (effect, values))
    x, y = effect - mean_effect, values - mean_value
    prior = np.average(y**2, weights=weight) / _SLOPE_PRIOR_SD**2 + 1e-9
    slope = max((np.sum(weight * x * y) + prior) / (np.sum(weight * x * x) + prior), 0.3)
    return mean_value - slope * mean_effect, slope


def _calibrations(
    data: Dataset, measures: Sequence[str], lines: np.ndarray, base: Base | None
) -> dict[str, Calibration]:
    """Each group's calibration from its offsets and slopes, with those that it lacks borrowed."""
    groups = data.groups
    in_ms = np.array([data.words.in_ms.iloc[rows[0]] for rows in groups.values()])
    ordinary = in_ms & np.array([corpus == USUAL_CORPUS for corpus, *_ in groups])

    def usual(table: np.ndarray) -> dict[str, float]:
        """The mean over ordinary reading; for what that lacks, the median of the other corpora."""
        frame = pd.DataFrame(table, columns=measures)
        values = frame[ordinary].mean().fillna(frame[in_ms].median()).fillna(frame.median())
        return {name: round(float(values[name]), 5) for name in measures}

    def filled(own: np.ndarray, borrowed: dict[str, float]) -> dict[str, float]:
        known = zip(measures, own.round(5).tolist(), strict=True)
        return borrowed | {name: value for name, value in known if not np.isnan(value)}

    calibrations = {} if base else {USUAL: Calibration(usual(lines[0]), usual(lines[1]))}
    for (corpus, *group), offsets, slopes in zip(groups, *lines, strict=True):
        lender = base.manifest.calibration(*group) if base else calibrations[USUAL]
        if learnt := tuple(m for m, it in zip(measures, offsets, strict=True) if not np.isnan(it)):
            line = filled(offsets, lender.offset), filled(slopes, lender.slope)
            calibrations[calibration_key(corpus, *group)] = Calibration(
                *line, lender.margins, learnt
            )
    return calibrations
