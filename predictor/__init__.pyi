from .api import load, predict, score_frame
from .errors import DwellmapError, InputError, ModelUnavailableError
from .languages import LANGUAGES, TIER_NOTES, Language
from .measures import CORE_MEASURES, MEASURES, Measure
from .models.model import Model
from .options import PREDICTORS, Options
from .prediction import Prediction, ScoredWord
from .release import __version__
from .result import Result, word_fields

__all__ = [
    "CORE_MEASURES",
    "LANGUAGES",
    "MEASURES",
    "PREDICTORS",
    "TIER_NOTES",
    "DwellmapError",
    "InputError",
    "Language",
    "Measure",
    "Model",
    "ModelUnavailableError",
    "Options",
    "Prediction",
    "Result",
    "ScoredWord",
    "__version__",
    "load",
    "predict",
    "score_frame",
    "word_fields",
]
