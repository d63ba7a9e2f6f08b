"""Loads the language model that the adapter reads, in the form that suits the machine."""

from functools import lru_cache

from predictor.models.backbone import Backbone
from predictor.models.causal.in_int8 import LANGUAGE_MODELS
from predictor.models.causal.surprisal import LanguageModel
from predictor.models.gpu import has_gpu
from predictor.models.onnx_session import overflows_on_signed_bytes
from predictor.models.version import RECIPE

LANGUAGE = "en"
"""The language that it knows."""


def int8_version(backbone: Backbone) -> str:
    return f"{RECIPE} {backbone.revision} {backbone.local_digests()} {overflows_on_signed_bytes()}"


def load_language_model(backbone: Backbone, exact: bool) -> LanguageModel:
    """The model in torch, on a GPU or if `exact`, and else in int8."""
    return _loaded(backbone, int8_version(backbone), exact or has_gpu())


@lru_cache(maxsize=2)
def _loaded(backbone: Backbone, version: str, in_torch: bool) -> LanguageModel:
    if in_torch:
        from predictor.models.causal.in_torch import TorchLanguageModel

        return TorchLanguageModel.pinned(backbone.fetch())
    return LANGUAGE_MODELS.load(version, backbone.fetch)
