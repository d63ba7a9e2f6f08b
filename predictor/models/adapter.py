"""The `adapter` predictor: adapters in a frozen XLM-R, under a head that also sees the features."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from predictor.features.providers import Predictability
from predictor.models import forest
from predictor.models.backbone import backbones_of
from predictor.models.causal.in_int8 import LANGUAGE_MODELS
from predictor.models.causal.pinned import int8_version, load_language_model
from predictor.models.folder import Manifest
from predictor.models.gpu import has_gpu
from predictor.models.int8 import NETWORKS, Int8Network
from predictor.options import Options
from predictor.runtime.threads import Pending
from predictor.text.sentences import Sentence

if TYPE_CHECKING:
    from predictor.models.network import Network


def blend(outputs: np.ndarray, by_forest: np.ndarray, settings: dict[str, Any]) -> np.ndarray:
    """Weighted mean of the network's and the trees' normalised predictions.

    The two err differently, so a share of trees helps, most of all in an unseen language.
    """
    share = settings["forest_share"]
    mean: np.ndarray = (1 - share) * outputs * settings["scale"] + share * by_forest
    return mean


def network_inputs(features: np.ndarray, context: Predictability | None, width: int) -> np.ndarray:
    """The features, and then the language model's states, which are zero where it has not read."""
    states = np.nan_to_num(context.states) if context else np.zeros((len(features), width))
    return np.concatenate([features, states], axis=1, dtype=np.float32)


def has_int8_models(manifest: Manifest) -> bool:
    """Whether the model will load within moments, and without its backbones' files."""
    _, *causal = backbones_of(manifest.settings)
    folders = [LANGUAGE_MODELS.folder(int8_version(backbone)) for backbone in causal]
    return all(map(Path.exists, (NETWORKS.folder(manifest.version), *folders))) and not has_gpu()


def _load_network(folder: Path, manifest: Manifest, exact: bool) -> "Network | Int8Network":
    """The network in torch, on a GPU that has room for it or if `exact`, and else in int8."""
    if exact or has_gpu():
        from predictor.models.network import Network

        if has_gpu() and (network := Network.load_on_gpu(folder, manifest, half=not exact)):
            return network
        if exact:
            return Network.load(folder, manifest)
    return NETWORKS.load(manifest.version, lambda: folder)


class Predictor(forest.Predictor):
    """The network, blended with trees. In English, both also read a language model."""

    other_group = "network"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        backbones = backbones_of(self.manifest.settings)
        if not has_int8_models(self.manifest):
            for backbone in backbones:
                backbone.fetch()  # Here, where their progress can be seen.
        self.network = _load_network(options.folder, self.manifest, options.exact)
        for backbone in backbones[1:]:
            self.language_model = load_language_model(backbone, options.exact)
        self.precision = "fp32" if options.exact else "fp16" if has_gpu() else ""

    def free_gpu_bytes(self) -> int | None:
        return None if isinstance(self.network, Int8Network) else self.network.free_gpu_bytes()

    def _begin(
        self, sentences: Sequence[Sentence], features: np.ndarray, context: Predictability | None
    ) -> Pending[np.ndarray]:
        settings, by_trees = self.manifest.settings, self._begin_trees(features)
        inputs = network_inputs(features, context, settings.get("state_width", 0))
        outputs = self.network.begin(sentences, inputs)
        return lambda: blend(outputs(), by_trees(), settings)
