"""Trains the adapter predictor."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from predictor.features.matrix import FEATURES, feature_matrix
from predictor.measures import MEASURES
from predictor.models.adapter import blend, network_inputs
from predictor.models.backbone import DISTILGPT2, XLM_R
from predictor.models.causal.pinned import LANGUAGE, load_language_model
from predictor.models.device import mixed_precision
from predictor.models.encoder import Encoder
from predictor.models.heads import LexicalHead
from predictor.models.network import Network, save_network
from predictor.models.stages import STAGE_COUNT, STAGE_FILE, Stage
from predictor.training.corpora import Dataset
from predictor.training.growing import grow_boosted
from predictor.training.learner import Learner
from predictor.training.optimisation import Schedule, TargetTensors, fit_network, warm_head
from predictor.training.targets import Targets

BACKBONE, LANGUAGE_MODEL = XLM_R, DISTILGPT2
LAYERS = 4
"""The backbone's depth: the least that loses under 0.005 of cross-validated r to a deeper one."""

TREES_SHARE = 0.3
SCHEDULE = Schedule(
    2, rate=3e-4, head_rate=2e-4, batch_pieces=512, warm_epochs=10, warm_words=512, loss="huber"
)
_LEAST_STEPS = 16
"""The fewest steps in a pass of the head's training, for which small data gets small batches."""


class Trainer(Learner):
    head: LexicalHead
    stage: Stage

    def __init__(self, data: Dataset) -> None:
        self.settings: dict[str, Any] = {
            "backbone": asdict(BACKBONE),
            "layers": LAYERS,
            "forest_share": TREES_SHARE,
        }
        self.width, context = 0, None
        if (data.words.language == LANGUAGE).any():
            model = load_language_model(LANGUAGE_MODEL, exact=False)
            self.width, context = model.width, model.begin(data.sentences, [LANGUAGE])()
            self.settings |= {"language_model": asdict(LANGUAGE_MODEL), "state_width": self.width}
            features = feature_matrix(data.sentences, list(FEATURES), None, context)
            data = replace(data, features=features)
        super().__init__(data)
        self.inputs = network_inputs(self.features, context, self.width)
        self.encoder = Encoder(BACKBONE, LAYERS)
        self.windows = self.encoder.tokenizer.windows(data.sentences)
        with mixed_precision(self.encoder.device):
            self.states = self.encoder.word_states(data.sentences)

    def _fit(self, targets: Targets, rough: bool) -> None:
        torch.manual_seed(0)
        self.encoder.use_adapters(None)
        self.stage = grow_boosted(self.features, targets)
        variance = np.average(targets.normalised**2, axis=0, weights=targets.weights)
        self.settings["scale"] = np.sqrt(variance + 1e-6).round(5).tolist()
        rows = np.flatnonzero(targets.mask)
        sample = rows[:: len(rows) // 30_000 + 1]
        self.head = LexicalHead.scaled_to(
            self.states[sample], self.inputs[sample], len(self.measures), self.width
        )
        chances = self._chances(targets.weights.max(axis=1))
        weights = targets.weights * [MEASURES[name].loss_weight for name in self.measures]
        values = targets.normalised / self.settings["scale"]
        tensors = TargetTensors.on(
            self.encoder.device, self.inputs, values, weights / chances[:, None], chances
        )
        words = int(np.clip(chances[rows].sum() // _LEAST_STEPS, 1, SCHEDULE.warm_words))
        warm_head(self.head, self.states, tensors, replace(SCHEDULE, warm_words=words))
        if not rough:
            fit_network(self.encoder, self.head, self.windows, tensors, SCHEDULE)

    def _chances(self, weights: np.ndarray) -> np.ndarray:
        """For each word, its sentence's chance of being in a pass, which follows its weight."""
        sizes = np.array([len(sentence) for sentence in self.data.sentences])
        means = np.add.reduceat(weights, sizes.cumsum() - sizes) / sizes
        return np.repeat(means / np.average(weights, weights=weights), sizes).clip(1e-6, 1)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        sentences = self.data.where(rows).sentences
        with mixed_precision(self.encoder.device):
            outputs = Network(self.encoder, self.head).run(sentences, self.inputs[rows])
        return blend(outputs, self.stage.begin(self.features[rows])(), self.settings)

    def save(self, folder: Path) -> dict[str, Any]:
        save_network(folder, self.encoder, self.head)
        self.stage.save(folder / STAGE_FILE.format(0))
        return self.settings | {STAGE_COUNT: 1}
