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
from predictor.models.base import Model
from predictor.models.measures import FFD, MEASURES
from predictor.models.trees import Trees
from predictor.text.sentences import Sentence
from predictor.threads import Pending, begin

_WORDS_A_PART = 10_000

_opening = threading.Lock()


@dataclass(frozen=True)
class Trend:
    """Linear in the logs of the features.

    Trees alone draw the steady effects of length, frequency and position as coarse steps.
    """

    ceiling: np.ndarray
    """Features stop here, so a 5,000-character word reads as a very long one, not for hours."""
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


def tree_inputs(features: np.ndarray, trend: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """FFD is the first measure to be predicted, and feeds the others."""
    return np.concatenate([features, trend[:, None], shapes[:, [FFD]]], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Stand:
    """A trend and trees for each measure. Fine-tuning adds a stand that corrects those before."""

    trends: list[Trend]
    trees: list[Trees]

    def predict(self, features: np.ndarray) -> np.ndarray:
        shapes = np.zeros((len(features), len(MEASURES)))
        for measure, (line, trees) in enumerate(zip(self.trends, self.trees, strict=True)):
            trend = line.predict(features)
            # Words that are alike take like paths, which the processor then foresees.
            order = np.argsort(trend)
            trend[order] += trees.predict(tree_inputs(features, trend, shapes)[order])
            shapes[:, measure] = trend
        return shapes

    def save(self, folder: Path, number: int) -> None:
        arrays = {
            f"{measure}.{field.name}": getattr(part, field.name)
            for measure, trend, trees in zip(MEASURES, self.trends, self.trees, strict=True)
            for part in (trend, trees)
            for field in fields(part)
        }
        np.savez_compressed(folder / f"stand-{number}.npz", **arrays)

    @classmethod
    def load(cls, folder: Path, number: int) -> "Stand":
        with _opening:
            return _stand((folder / f"stand-{number}.npz").read_bytes())


@lru_cache(maxsize=4)
def _stand(contents: bytes) -> Stand:
    """By contents, as the adapter usually blends in the very forest that is also used alone."""
    with np.load(io.BytesIO(contents), allow_pickle=False) as arrays:
        trends = [Trend(*(arrays[f"{m}.{f.name}"] for f in fields(Trend))) for m in MEASURES]
        trees = [Trees(*(arrays[f"{m}.{f.name}"] for f in fields(Trees))) for m in MEASURES]
    return Stand(trends, trees)


@dataclass(frozen=True)
class Forest:
    stands: tuple[Stand, ...] = ()

    def predict(self, features: np.ndarray) -> np.ndarray:
        nothing = np.zeros((len(features), len(MEASURES)))
        return sum((stand.predict(features) for stand in self.stands), nothing)

    def begin(self, features: np.ndarray) -> Pending[np.ndarray]:
        starts = range(0, len(features), _WORDS_A_PART)
        parts = [begin(self.predict, features[n : n + _WORDS_A_PART]) for n in starts]
        return lambda: np.concatenate([part.result() for part in parts])

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the stands, and return the settings that `load` needs."""
        for number, stand in enumerate(self.stands):
            stand.save(folder, number)
        return {"stands": len(self.stands)}

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> "Forest":
        try:
            return cls(tuple(Stand.load(folder, number) for number in range(settings["stands"])))
        except (OSError, KeyError, ValueError, BadZipFile) as error:
            raise ModelUnavailableError(f"The {folder.name} model's trees are damaged.") from error


class Predictor(Model):
    def __init__(self, folder: Path, exact: bool = True) -> None:
        """The forest has one form, which is exact."""
        super().__init__(folder)
        self.trees = Forest.load(folder, self.manifest.settings)

    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        return self.trees.begin(features)
