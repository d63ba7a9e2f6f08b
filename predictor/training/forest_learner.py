"""Grows the forest predictor."""

from pathlib import Path
from typing import Any

import numpy as np

from predictor.models.stages import STAGE_COUNT, STAGE_FILE, Stage
from predictor.training.growing import grow_forest
from predictor.training.learner import Learner
from predictor.training.targets import Targets


class Trainer(Learner):
    stage: Stage

    def _fit(self, targets: Targets, rough: bool) -> None:
        self.stage = grow_forest(self.features, targets)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.stage.begin(self.features[rows])()

    def save(self, folder: Path) -> dict[str, Any]:
        self.stage.save(folder / STAGE_FILE.format(0))
        return {STAGE_COUNT: 1}
