"""A stage: for each measure, trees around a linear trend. A forest or a correction is one."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from predictor.errors import ModelUnavailableError
from predictor.models.trees import Trees
from predictor.runtime.threads import Pending, begin

STAGE_FILE, CORRECTION_FILE = "stand-{}.npz", "correction-{}.npz"
"""What a model folder calls the files of its forest's stages, and of its corrections."""
STAGE_COUNT = "stands"
"""The setting that counts the forest's stages. Fine-tuning added one before release 0.5."""

_WORDS_A_PART = 10_000
_opening = threading.Lock()


@dataclass(frozen=True)
class Trend:
    """A linear model on the logs of the features.

    Trees alone draw the steady effects of length, frequency and position as coarse steps.
    """

    ceiling: np.ndarray
    """Each feature's cap, so a 5,000-character word reads as a very long one, not for hours."""
    weights: np.ndarray
    intercept: np.ndarray

    def predict(self, features: np.ndarray) -> np.ndarray:
        # Not `@`, which would wake BLAS's threads to spin on the cores that inference needs.
        trend: np.ndarray = np.einsum("wf,f->w", trend_terms(features, self.ceiling), self.weights)
        trend += self.intercept
        return trend


def trend_terms(features: np.ndarray, ceiling: np.ndarray) -> np.ndarray:
    terms: np.ndarray = np.log1p(np.minimum(features, ceiling), dtype=np.float64)
    return terms


def tree_inputs(features: np.ndarray, trend: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The features, the trend, and the prediction of the first measure, which feeds the others."""
    return np.concatenate([features, trend[:, None], first[:, None]], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Stage:
    """A trend and trees for each measure."""

    measures: dict[str, tuple[Trend, Trees]]

    def predict(self, features: np.ndarray) -> np.ndarray:
        normalised = np.zeros((len(features), len(self.measures)))
        for column, (line, trees) in enumerate(self.measures.values()):
            trend = line.predict(features)
            # Words that are alike take like paths, which the processor then foresees.
            order = np.argsort(trend)
            trend[order] += trees.predict(tree_inputs(features, trend, normalised[:, 0])[order])
            normalised[:, column] = trend
        return normalised

    def begin(self, features: np.ndarray) -> Pending[np.ndarray]:
        starts = range(0, len(features), _WORDS_A_PART)
        parts = [begin(self.predict, features[n : n + _WORDS_A_PART]) for n in starts]
        return lambda: np.concatenate([part.result() for part in parts])

    def save(self, path: Path) -> None:
        arrays = {
            f"{measure}.{field.name}": getattr(part, field.name)
            for measure, parts in self.measures.items()
            for part in parts
            for field in fields(part)
        }
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path, measures: Sequence[str]) -> "Stage":
        try:
            with _opening:
                return _stage(path.read_bytes(), tuple(measures))
        except (OSError, KeyError, ValueError, BadZipFile) as error:
            name = path.parent.name
            raise ModelUnavailableError(f"The {name} model's trees are damaged.") from error


@lru_cache(maxsize=4)
def _stage(contents: bytes, measures: tuple[str, ...]) -> Stage:
    """The stage in a file. The adapter in each precision shares one."""

    def part(kind: Any, measure: str) -> Any:
        return kind(*(arrays[f"{measure}.{field.name}"] for field in fields(kind)))

    with np.load(io.BytesIO(contents), allow_pickle=False) as arrays:
        return Stage(
            {measure: (part(Trend, measure), part(Trees, measure)) for measure in measures}
        )
