"""The `forest` predictor: for each measure, a random forest around a linear trend."""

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
from predictor.models.folder import Manifest
from predictor.models.model import Model
from predictor.models.trees import Trees
from predictor.options import Options
from predictor.runtime.threads import Pending, begin
from predictor.text.sentences import Sentence

_WORDS_A_PART = 10_000
_STAGE_FILE, _STAGE_COUNT = "stand-{}.npz", "stands"
"""What a model folder calls a stage's file, and the setting that counts them."""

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
    """A trend and trees for each measure. Fine-tuning adds a stage that corrects those before."""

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

    def save(self, folder: Path, number: int) -> None:
        arrays = {
            f"{measure}.{field.name}": getattr(part, field.name)
            for measure, parts in self.measures.items()
            for part in parts
            for field in fields(part)
        }
        np.savez_compressed(folder / _STAGE_FILE.format(number), **arrays)

    @classmethod
    def load(cls, folder: Path, number: int, measures: Sequence[str]) -> "Stage":
        with _opening:
            return _stage((folder / _STAGE_FILE.format(number)).read_bytes(), tuple(measures))


@lru_cache(maxsize=4)
def _stage(contents: bytes, measures: tuple[str, ...]) -> Stage:
    """The stage in a file. The adapter usually blends in the forest that is also used alone."""

    def part(kind: Any, measure: str) -> Any:
        return kind(*(arrays[f"{measure}.{field.name}"] for field in fields(kind)))

    with np.load(io.BytesIO(contents), allow_pickle=False) as arrays:
        return Stage(
            {measure: (part(Trend, measure), part(Trees, measure)) for measure in measures}
        )


@dataclass(frozen=True)
class Forest:
    """The sum of one or more stages."""

    stages: tuple[Stage, ...]

    def predict(self, features: np.ndarray) -> np.ndarray:
        return sum((stage.predict(features) for stage in self.stages), np.zeros(1))

    def begin(self, features: np.ndarray) -> Pending[np.ndarray]:
        starts = range(0, len(features), _WORDS_A_PART)
        parts = [begin(self.predict, features[n : n + _WORDS_A_PART]) for n in starts]
        return lambda: np.concatenate([part.result() for part in parts])

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the stages, and return the settings that `load` needs."""
        for number, stage in enumerate(self.stages):
            stage.save(folder, number)
        return {_STAGE_COUNT: len(self.stages)}

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> "Forest":
        try:
            numbers = range(manifest.settings[_STAGE_COUNT])
            return cls(tuple(Stage.load(folder, number, manifest.measures) for number in numbers))
        except (OSError, KeyError, ValueError, BadZipFile) as error:
            raise ModelUnavailableError(f"The {folder.name} model's trees are damaged.") from error


class Predictor(Model):
    """The forest on its own. It has one precision, whatever `exact` says."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.forest = Forest.load(options.folder, self.manifest)

    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        return self._begin_forest(features)

    def _begin_forest(self, features: np.ndarray) -> Pending[np.ndarray]:
        return self.forest.begin(features)
