"""Trains the adapter predictor."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from predictor.measures import MEASURES
from predictor.models.adapter import blend
from predictor.models.backbone import XLM_R, Backbone
from predictor.models.device import mixed_precision
from predictor.models.encoder import Encoder
from predictor.models.forest import Forest
from predictor.models.heads import LexicalHead
from predictor.models.model import Model
from predictor.models.network import Network, load_network, save_network
from predictor.training.corpora import Dataset
from predictor.training.forest_learner import grow
from predictor.training.learner import Learner
from predictor.training.optimisation import Schedule, TargetTensors, fit_network, warm_head
from predictor.training.targets import Targets

BACKBONE = XLM_R
LAYERS = 4
"""The backbone's depth: the least that loses under 0.005 of cross-validated r to a deeper one."""

FOREST_SHARE = 0.3
SCHEDULE = Schedule(2, rate=3e-4, head_rate=2e-4, batch_pieces=512, warm_epochs=10, loss="huber")
FINE_TUNING = Schedule(
    2, rate=1e-4, head_rate=1e-4, batch_pieces=256, warm_epochs=4, warm_rate=5e-4, loss="huber"
)


class Trainer(Learner):
    head: LexicalHead
    forest: Forest

    def __init__(self, data: Dataset, base: Model | None = None) -> None:
        super().__init__(data, base)
        new: dict[str, Any] = {
            "backbone": asdict(BACKBONE),
            "layers": LAYERS,
            "forest_share": FOREST_SHARE,
        }
        self.settings: dict[str, Any] = dict(base.manifest.settings) if base else new
        self.encoder = Encoder(Backbone(**self.settings["backbone"]), self.settings["layers"])
        self.windows = self.encoder.tokenizer.windows(data.sentences)
        self._restart()
        with mixed_precision(self.encoder.device):
            self.states = self.encoder.word_states(data.sentences)

    def _restart(self) -> None:
        torch.manual_seed(0)
        if self.base:
            self.head = load_network(self.base.options.folder, self.encoder, len(self.measures))
        else:
            self.encoder.use_adapters(None)

    def _fit(self, targets: Targets, rough: bool) -> None:
        self._restart()
        self.forest = grow(self.base, self.features, targets)
        mask = targets.mask
        if not self.base:
            variance = np.average(targets.normalised**2, axis=0, weights=targets.weights)
            self.settings["scale"] = np.sqrt(variance + 1e-6).round(5).tolist()
            self.head = LexicalHead.scaled_to(
                self.states[mask], self.features[mask], len(self.measures)
            )
        tensors = TargetTensors.on(
            self.encoder.device,
            self.features,
            targets.normalised / self.settings["scale"],
            targets.weights * [MEASURES[name].loss_weight for name in self.measures],
        )
        schedule = FINE_TUNING if self.base else SCHEDULE
        warm_head(self.head, self.states, tensors, schedule)
        if not rough:
            fit_network(self.encoder, self.head, self.windows, tensors, schedule)

    def _predict(self, rows: np.ndarray) -> np.ndarray:
        part = self.data.where(rows)
        outputs = Network(self.encoder, self.head).begin(part.sentences, self.features[rows])()
        return blend(outputs, self.forest.predict(self.features[rows]), self.settings)

    def save(self, folder: Path) -> dict[str, Any]:
        save_network(folder, self.encoder, self.head)
        return self.settings | self.forest.save(folder)
