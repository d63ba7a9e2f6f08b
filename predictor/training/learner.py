"""What training needs of a predictor."""

from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from predictor.features.matrix import FEATURES
from predictor.measures import Values, by_name
from predictor.models.calibration import USUAL
from predictor.models.model import Model
from predictor.training.corpora import Dataset
from predictor.training.targets import Targets, make_targets


class Learner(ABC):
    """Fits a predictor, any number of times, to parts of one dataset.

    With a `base` model it fine-tunes that model, and keeps its measures and features.
    """

    def __init__(self, data: Dataset, base: Model | None = None) -> None:
        self.data = data
        self.base = base
        # A feature that is zero for every word, such as another language's flag, teaches nothing.
        used = [name for name, its in zip(FEATURES, data.features.T, strict=True) if its.any()]
        self.measures = base.manifest.measures if base else data.measures
        self.feature_names = base.manifest.features if base else used
        self.features = data.feature_columns(self.feature_names)
        self._by_base = base.normalised(data.sentences) if base else None

    def learn(self, rows: np.ndarray, *, rough: bool = False) -> Targets:
        """Learn from the words where `rows` is true. A rough fit may skip a slow last step."""
        usual = self.base.manifest.calibrations[USUAL] if self.base else None
        targets = make_targets(self.data, self.measures, rows, self._by_base, usual)
        self._fit(targets, rough)
        return targets

    def normalised(self, rows: np.ndarray) -> Values:
        """The last fit's predictions, before calibration, where `rows` is true."""
        return by_name(self.measures, self._predict(rows))

    @abstractmethod
    def _fit(self, targets: Targets, rough: bool) -> None: ...

    @abstractmethod
    def _predict(self, rows: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the last fit's weights, and return the settings for its manifest."""


def make_learner(predictor: str, data: Dataset, base: Model | None = None) -> Learner:
    """The `Trainer` of the module that is named after the predictor."""
    learner: Learner = import_module(f"predictor.training.{predictor}_learner").Trainer(data, base)
    return learner
