from .card import model_card
from .credits import CORPORA, PAPERS, SOURCES
from .device_choice import device_setting
from .folder import Manifest, read_manifest
from .loading import load_model, loading_state
from .shapley import Explanation

__all__ = [
    "CORPORA",
    "PAPERS",
    "SOURCES",
    "Explanation",
    "Manifest",
    "device_setting",
    "load_model",
    "loading_state",
    "model_card",
    "read_manifest",
]
