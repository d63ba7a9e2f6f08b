"""What training needs of a predictor, and of a correction to one."""

from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from predictor.features.matrix import FEATURES, RETIRED
from predictor.models.stages import CORRECTION_FILE, Stage
from predictor.training.corpora import Dataset
from predictor.training.growing import grow_correction
from predictor.training.targets import Base, Targets, make_targets


class Learner(ABC):
    """Fits a predictor, any number of times, to parts of one dataset."""

    def __init__(self, data: Dataset, base: Base | None = None) -> None:
        self.data, self.base = data, base
        # A feature that is zero for every word, such as another language's flag, teaches nothing.
        used = [name for name, its in zip(FEATURES, data.features.T, strict=True) if its.any()]
        self.measures = base.manifest.measures if base else data.measures
        self.feature_names = [name for name in used if name not in RETIRED]
        self.features = data.feature_columns(self.feature_names)

    def learn(self, rows: np.ndarray, *, rough: bool = False) -> Targets:
        """Learn from the words where `rows` is true. A rough fit may skip a slow last step."""
        targets = make_targets(self.data, self.measures, rows, self.base)
        self._fit(targets, rough)
        return targets

    @abstractmethod
    def _fit(self, targets: Targets, rough: bool) -> None: ...

    @abstractmethod
    def predict(self, rows: np.ndarray) -> np.ndarray:
        """The last fit's predictions, before calibration, where `rows` is true."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the last fit's weights, and return the settings for its manifest."""


class Corrector(Learner):
    """Fits what a base model misses in a dataset. The base model's weights stay as they are."""

    base: Base
    stage: Stage

    def __init__(self, data: Dataset, base: Base, features: np.ndarray) -> None:
        """`features` are the base model's."""
        super().__init__(data, base)
        self.feature_names, self.features = base.manifest.features, features

    def _fit(self, targets: Targets, rough: bool) -> None:
        self.stage = grow_correction(self.features, targets, self.base.normalised)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        outputs: np.ndarray = self.base.normalised[rows] + self.stage.predict(self.features[rows])
        return outputs

    def save(self, folder: Path) -> dict[str, Any]:
        self.stage.save(folder / CORRECTION_FILE.format(len(self.base.manifest.corrections)))
        return self.base.manifest.settings


def make_learner(predictor: str, data: Dataset) -> Learner:
    """The `Trainer` of the module that is named after the predictor."""
    learner: Learner = import_module(f"predictor.training.{predictor}_learner").Trainer(data)
    return learner
