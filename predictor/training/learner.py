"""What training needs of a predictor."""

from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from predictor.features.matrix import FEATURES
from predictor.models.base import Model, check_predictor
from predictor.models.folder import feature_columns
from predictor.training.corpora import Dataset
from predictor.training.levels import Targets, make_targets


class Learner(ABC):
    """Fits a predictor, any number of times, to parts of one dataset.

    With a `base` model it fine-tunes that model instead of starting afresh.
    """

    def __init__(self, data: Dataset, base: Model | None = None) -> None:
        self.data = data
        self.base = base
        self.feature_names = base.manifest.features if base else list(FEATURES)
        self.features = data.features[:, feature_columns(self.feature_names)]
        self.base_shapes = base.shapes(data.sentences) if base else None

    def learn(self, rows: np.ndarray, *, rough: bool = False) -> Targets:
        """Learn from the words where `rows` is true. A rough fit may skip a slow last step."""
        usual = self.base.manifest.level("") if self.base else None
        targets = make_targets(self.data, rows, self.base_shapes, usual)
        self._fit(targets, rough)
        return targets

    @abstractmethod
    def _fit(self, targets: Targets, rough: bool) -> None: ...

    @abstractmethod
    def shapes(self, rows: np.ndarray) -> np.ndarray:
        """The last fit's predictions where `rows` is true."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the last fit's weights, and return the settings for its manifest."""


def make_learner(predictor: str, data: Dataset, base: Model | None = None) -> Learner:
    module = import_module(f"predictor.training.{check_predictor(predictor)}")
    learner: Learner = module.Trainer(data, base)
    return learner
