"""Estimates each corpus's level, and turns labels into weighted shapes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from predictor.errors import InputError
from predictor.features.matrix import FEATURES
from predictor.languages import LANGUAGES
from predictor.models.folder import USUAL, level_key
from predictor.models.measures import FIX_PROB, MEASURES, SDS, Level, link
from predictor.training.corpora import Dataset

USUAL_CORPUS = "MECO"
"""Ordinary paragraph reading. It sets the usual level, and its words count four times."""

_YARDSTICK = [FEATURES.index(name) for name in ("width", "zipf", "stem_zipf")]
_ASSUMED_READERS = 30
_HALF_WEIGHT_READERS = 12
_SLOPE_PRIOR_SD = 0.15


@dataclass(frozen=True)
class Targets:
    """A row a word and a column a measure. What is unknown or held out is zero in both."""

    shapes: np.ndarray
    weights: np.ndarray
    levels: dict[str, Level]
    reported: dict[str, str]

    @property
    def taught(self) -> np.ndarray:
        """True for the words that have anything to learn from."""
        return np.asarray(self.weights.any(axis=1))


def make_targets(
    data: Dataset,
    rows: np.ndarray,
    base_shapes: np.ndarray | None = None,
    usual: Level | None = None,
) -> Targets:
    """Learn from `rows`. When fine-tuning, levels are set against the base model's shapes."""
    linked = link(data.labels)
    weights = _weights(data.words) * rows[:, None] * np.isfinite(linked)
    linked = np.where(weights > 0, linked, 0)
    groups = {
        key: members
        for key, members in data.words.groupby(["corpus", "language"]).indices.items()
        if weights[members].any()
    }
    shapes = np.zeros_like(linked)
    offsets, slopes = np.full((2, len(groups), len(MEASURES)), np.nan)
    for measure, name in enumerate(MEASURES):
        values, weight = linked[:, measure], weights[:, measure]
        known = {n: members for n, members in enumerate(groups.values()) if weight[members].any()}
        if base_shapes is not None:
            effect = base_shapes[:, measure]
        elif known:
            effect = _shared_effect(data, values, weight, list(known.values()))
        else:
            raise InputError(f"No training word has a value for {name}. Fine-tune instead.")
        for n, members in known.items():
            offset, slope = _fit_level(effect[members], values[members], weight[members])
            offsets[n, measure], slopes[n, measure] = offset, slope
            shapes[members, measure] = (values[members] - offset) / slope

    in_ms = np.array([data.words.in_ms.iloc[members[0]] for members in groups.values()])
    ordinary = np.array([corpus == USUAL_CORPUS for corpus, _ in groups])
    usual = usual or Level(_usual(offsets, ordinary, in_ms), _usual(slopes, ordinary, in_ms))
    levels = {
        level_key(*key): Level(_filled(offsets[n], usual.offset), _filled(slopes[n], usual.slope))
        for n, key in enumerate(groups)
    }
    sizes = {key: len(members) for n, (key, members) in enumerate(groups.items()) if in_ms[n]}
    return Targets(shapes * (weights > 0), weights, {**levels, USUAL: usual}, _reported(sizes))


def _weights(words: pd.DataFrame) -> np.ndarray:
    """A mean over more readers is less noisy, with returns that diminish."""
    readers = words.n_readers.fillna(_ASSUMED_READERS)
    fixated = words.n_fixated.fillna(readers * words.fix_prob.fillna(0.7))
    counts = np.tile(fixated.to_numpy()[:, None], len(MEASURES))
    counts[:, SDS] = np.maximum(counts[:, SDS] - 1, 0)
    counts[:, FIX_PROB] = readers
    emphasis = np.where(words.corpus == USUAL_CORPUS, 4, 1)[:, None]
    # RSC's first fixation on a sentence lasts about 140 ms longer than any later one,
    # whatever the word: that is the start of the trial, not reading.
    emphasis[((words.corpus == "RSC") & (words.pos == 0)).to_numpy()] = 0
    weights: np.ndarray = emphasis * counts / (counts + _HALF_WEIGHT_READERS)
    return weights


def _shared_effect(
    data: Dataset, values: np.ndarray, weight: np.ndarray, groups: list[np.ndarray]
) -> np.ndarray:
    """The effect of length and frequency within corpora.

    Measuring levels against it keeps a corpus of hard texts from looking like slow readers.
    """
    yardstick = np.log1p(data.features[:, _YARDSTICK], dtype=np.float64)
    centred = np.column_stack([values, yardstick])
    for members in groups:
        centred[members] -= np.average(centred[members], axis=0, weights=weight[members])
    effect = yardstick @ Ridge().fit(centred[:, 1:], centred[:, 0], weight).coef_
    shared: np.ndarray = effect - np.average(effect, weights=weight)
    return shared


def _fit_level(effect: np.ndarray, values: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """A weighted regression whose slope is pulled towards 1 where the corpus says little."""
    mean_effect, mean_value = (np.average(v, weights=weight) for v in (effect, values))
    x, y = effect - mean_effect, values - mean_value
    prior = np.average(y**2, weights=weight) / _SLOPE_PRIOR_SD**2 + 1e-9
    slope = max((np.sum(weight * x * y) + prior) / (np.sum(weight * x * x) + prior), 0.3)
    return mean_value - slope * mean_effect, slope


def _usual(table: np.ndarray, ordinary: np.ndarray, in_ms: np.ndarray) -> list[float]:
    """The mean over ordinary reading; for what that lacks, over all corpora in milliseconds."""
    means = [pd.DataFrame(table[rows]).mean().to_numpy() for rows in (ordinary, in_ms)]
    return _filled(means[0], list(means[1]))


def _filled(values: np.ndarray, usual: list[float]) -> list[float]:
    return [round(float(value), 5) for value in np.where(np.isnan(values), usual, values)]


def _reported(sizes: dict[tuple[str, str], int]) -> dict[str, str]:
    """Each language is reported on its usual corpus or, without that, on its largest."""
    ranked = sorted(sizes, key=lambda key: (key[0] == LANGUAGES[key[1]].level_corpus, sizes[key]))
    return {language: level_key(corpus, language) for corpus, language in ranked}
