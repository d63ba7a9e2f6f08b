"""The `adapter` predictor: adapters in a frozen XLM-R, under a head that also sees the features."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from predictor.errors import ModelUnavailableError
from predictor.models.backbone import Backbone
from predictor.models.base import Model
from predictor.models.encoder import Encoder
from predictor.models.forest import Forest
from predictor.models.heads import LexicalHead
from predictor.models.measures import MEASURES
from predictor.text.sentences import Sentence

_ADAPTER, _HEAD = "adapter", "head.safetensors"


def save_network(folder: Path, encoder: Encoder, head: LexicalHead) -> None:
    encoder.save_adapter(folder / _ADAPTER)
    save_file(head.state_dict(), folder / _HEAD)


def load_network(folder: Path, encoder: Encoder) -> LexicalHead:
    """Put the folder's adapter into the encoder, and return its head."""
    weights = load_file(folder / _HEAD)
    encoder.use_adapters(folder / _ADAPTER)
    head = LexicalHead(encoder.hidden_size, len(MEASURES), len(weights["columns"]))
    head.load_state_dict(weights)
    return head.eval().to(encoder.device)


@torch.no_grad()
def run_network(
    encoder: Encoder, head: torch.nn.Module, sentences: Sequence[Sentence], features: np.ndarray
) -> np.ndarray:
    """A row a word: the mean of the head's members."""
    parts = encoder.batches(sentences)
    inputs = torch.from_numpy(features).to(encoder.device)
    outputs = torch.cat([head(encoder(batch), inputs[batch.rows]).mean(0) for batch in parts])
    order = np.argsort(np.concatenate([batch.rows for batch in parts]))
    return outputs.float().cpu().numpy()[order]


def blend(outputs: np.ndarray, by_forest: np.ndarray, settings: dict[str, Any]) -> np.ndarray:
    """The two err differently, so a share of forest helps, most of all in an unseen language."""
    share = settings["forest_share"]
    shapes: np.ndarray = (1 - share) * outputs * settings["scale"] + share * by_forest
    return shapes


class Predictor(Model):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        settings = self.manifest.settings
        self._forest = Forest.load(folder, settings)
        try:
            self.encoder = Encoder(Backbone(**settings["backbone"]), settings["layers"])
            self._head = load_network(folder, self.encoder)
        except (OSError, ValueError, SafetensorError) as error:
            raise ModelUnavailableError(
                "The adapter predictor's files, or its backbone's, are missing or damaged."
            ) from error

    def _shapes(self, sentences: Sequence[Sentence], features: np.ndarray) -> np.ndarray:
        outputs = run_network(self.encoder, self._head, sentences, features)
        return blend(outputs, self._forest.predict(features), self.manifest.settings)
