"""The `forest` predictor: for each measure, a random forest around a linear trend."""

from collections.abc import Sequence

import numpy as np

from predictor.features.providers import Predictability
from predictor.models.model import Model
from predictor.models.stages import STAGE_COUNT, STAGE_FILE, Stage
from predictor.options import Options
from predictor.runtime.threads import Pending
from predictor.text.sentences import Sentence


class Predictor(Model):
    """The forest on its own. It has one precision, whatever `exact` says."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.stages = [
            Stage.load(options.folder / STAGE_FILE.format(number), self.manifest.measures)
            for number in range(self.manifest.settings[STAGE_COUNT])
        ]

    def _begin(
        self, sentences: Sequence[Sentence], features: np.ndarray, context: Predictability | None
    ) -> Pending[np.ndarray]:
        return self._begin_trees(features)

    def _begin_trees(self, features: np.ndarray) -> Pending[np.ndarray]:
        parts = [stage.begin(features) for stage in self.stages]
        return lambda: sum((part() for part in parts), np.zeros(1))
