"""Predicts how long readers dwell on each word of a text.

>>> predict("Dogs bark.", "en", "forest")["words"][0]["text"]
'Dogs'
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from predictor.errors import DwellmapError, InputError, ModelUnavailableError

# These libraries report their use to their makers unless told otherwise before they are imported.
# Every way into Dwellmap passes here first, and the processes that it starts inherit this.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="false"
)

if TYPE_CHECKING:
    from predictor.languages import LANGUAGES
    from predictor.models.base import PREDICTORS
    from predictor.scoring import Prediction, ScoredWord, predict
    from predictor.tables.dataframes import score_frame

__all__ = [
    "LANGUAGES",
    "PREDICTORS",
    "DwellmapError",
    "InputError",
    "ModelUnavailableError",
    "Prediction",
    "ScoredWord",
    "predict",
    "score_frame",
]

_MODULES = {
    "LANGUAGES": "languages",
    "PREDICTORS": "models.base",
    "Prediction": "scoring",
    "ScoredWord": "scoring",
    "predict": "scoring",
    "score_frame": "tables.dataframes",
}


def __getattr__(name: str) -> object:
    """A public name, imported on first use so that a process which only parses starts quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
