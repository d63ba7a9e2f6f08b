"""The `adapter` predictor: adapters in a frozen XLM-R, under a head that also sees the features."""

import ctypes.util
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from predictor.models.backbone import Backbone
from predictor.models.base import Model
from predictor.models.compiled import CompiledNetwork, cached_at, load_compiled
from predictor.models.folder import Manifest
from predictor.models.forest import Forest
from predictor.text.sentences import Sentence
from predictor.threads import Pending

if TYPE_CHECKING:
    from predictor.models.network import Network


def blend(outputs: np.ndarray, by_forest: np.ndarray, settings: dict[str, Any]) -> np.ndarray:
    """The two err differently, so a share of forest helps, most of all in an unseen language."""
    share = settings["forest_share"]
    shapes: np.ndarray = (1 - share) * outputs * settings["scale"] + share * by_forest
    return shapes


@cache
def has_gpu() -> bool:
    """Importing torch takes seconds, so it is asked only where NVIDIA's driver is installed."""
    if not any(map(ctypes.util.find_library, ("cuda", "nvcuda"))):
        return False
    from predictor.models.device import pick_device

    return pick_device().type == "cuda"


def is_compiled(manifest: Manifest) -> bool:
    """Whether the model will load within moments, and without its backbone's files."""
    return cached_at(manifest.version).exists() and not has_gpu()


class Predictor(Model):
    network: "Network | CompiledNetwork"

    def __init__(self, folder: Path, exact: bool = False) -> None:
        super().__init__(folder)
        settings = self.manifest.settings
        self._forest = Forest.load(folder, settings)
        if exact or has_gpu():
            from predictor.models.network import Network

            self.network = Network.load(folder, settings, exact)
        else:
            if not is_compiled(self.manifest):
                Backbone(**settings["backbone"]).fetch()  # Here, where its progress can be seen.
            self.network = load_compiled(folder, self.manifest.version)

    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        by_forest = self._forest.begin(features)
        outputs = self.network.begin(sentences, features)
        return lambda: blend(outputs(), by_forest(), self.manifest.settings)
