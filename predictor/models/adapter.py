"""The `adapter` predictor: adapters in a frozen XLM-R, under a head that also sees the features."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from predictor.models import forest
from predictor.models.backbone import Backbone
from predictor.models.folder import Manifest
from predictor.models.gpu import has_gpu
from predictor.models.int8 import Int8Network, cached_at, load_int8
from predictor.options import Options
from predictor.runtime.threads import Pending
from predictor.text.sentences import Sentence

if TYPE_CHECKING:
    from predictor.models.network import Network


def blend(outputs: np.ndarray, by_forest: np.ndarray, settings: dict[str, Any]) -> np.ndarray:
    """Weighted mean of the network's and the forest's normalised predictions.

    The two err differently, so a share of forest helps, most of all in an unseen language.
    """
    share = settings["forest_share"]
    mean: np.ndarray = (1 - share) * outputs * settings["scale"] + share * by_forest
    return mean


def has_int8_model(manifest: Manifest) -> bool:
    """Whether the model will load within moments, and without its backbone's files."""
    return cached_at(manifest.version).exists() and not has_gpu()


def _load_network(folder: Path, manifest: Manifest, exact: bool) -> "Network | Int8Network":
    """The network in torch, on a GPU that has room for it or if `exact`, and else in int8."""
    if exact or has_gpu():
        from predictor.models.network import Network

        if has_gpu() and (network := Network.load_on_gpu(folder, manifest, half=not exact)):
            return network
        if exact:
            return Network.load(folder, manifest)
    if not has_int8_model(manifest):
        Backbone(**manifest.settings["backbone"]).fetch()  # Here, where its progress can be seen.
    return load_int8(folder, manifest.version)


class Predictor(forest.Predictor):
    """The network, blended with a forest."""

    other_group = "network"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.network = _load_network(options.folder, self.manifest, options.exact)
        self.precision = "fp32" if options.exact else "fp16" if has_gpu() else ""

    def free_gpu_bytes(self) -> int | None:
        return None if isinstance(self.network, Int8Network) else self.network.free_gpu_bytes()

    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        by_forest = self._begin_forest(features)
        outputs = self.network.begin(sentences, features)
        return lambda: blend(outputs(), by_forest(), self.manifest.settings)
