"""The `adapter` predictor: adapters in a frozen XLM-R, under a head that also sees the features."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from predictor.models.backbone import Backbone
from predictor.models.base import Model
from predictor.models.compiled import CompiledNetwork, cached_at, load_compiled
from predictor.models.folder import Manifest
from predictor.models.forest import Forest
from predictor.models.gpu import has_gpu
from predictor.text.sentences import Sentence
from predictor.threads import Pending

if TYPE_CHECKING:
    from predictor.models.network import Network


def blend(outputs: np.ndarray, by_forest: np.ndarray, settings: dict[str, Any]) -> np.ndarray:
    """The two err differently, so a share of forest helps, most of all in an unseen language."""
    share = settings["forest_share"]
    shapes: np.ndarray = (1 - share) * outputs * settings["scale"] + share * by_forest
    return shapes


def is_compiled(manifest: Manifest) -> bool:
    """Whether the model will load within moments, and without its backbone's files."""
    return cached_at(manifest.version).exists() and not has_gpu()


def _load_network(folder: Path, manifest: Manifest, exact: bool) -> "Network | CompiledNetwork":
    """The network in torch, on a GPU that has room for it or if `exact`, and else compiled."""
    if exact or has_gpu():
        from predictor.models.network import Network

        if has_gpu() and (network := Network.load_on_gpu(folder, manifest, half=not exact)):
            return network
        if exact:
            return Network.load(folder, manifest.settings)
    if not is_compiled(manifest):
        Backbone(**manifest.settings["backbone"]).fetch()  # Here, where its progress can be seen.
    return load_compiled(folder, manifest.version)


class Predictor(Model):
    def __init__(self, folder: Path, exact: bool = False) -> None:
        super().__init__(folder)
        self._forest = Forest.load(folder, self.manifest.settings)
        self.network = _load_network(folder, self.manifest, exact)
        self.precision = "fp32" if exact else "fp16" if has_gpu() else ""

    def free_gpu_bytes(self) -> int | None:
        return None if isinstance(self.network, CompiledNetwork) else self.network.free_gpu_bytes()

    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        by_forest = self._forest.begin(features)
        outputs = self.network.begin(sentences, features)
        return lambda: blend(outputs(), by_forest(), self.manifest.settings)
