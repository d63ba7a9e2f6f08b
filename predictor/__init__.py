"""Predicts how long readers dwell on each word of a text.

>>> predict("Dogs bark.", "en", "forest")["words"][0]["text"]
'Dogs'
"""

from predictor.errors import DwellmapError, InputError, ModelUnavailableError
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
