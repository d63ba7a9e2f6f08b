from .api import load, predict, score_frame
from .errors import DwellmapError, InputError, ModelUnavailableError
from .languages import LANGUAGES, TIER_NOTES, Language
from .measures import CORE_MEASURES, MEASURES, Measure
from .models.model import Model
from .options import NATIVE, PREDICTORS, READERS, Options, held_predictors
from .prediction import Prediction, ScoredWord
from .release import __version__
from .result import WORD_FIELDS, Result

__all__ = [
    "CORE_MEASURES",
    "LANGUAGES",
    "MEASURES",
    "NATIVE",
    "PREDICTORS",
    "READERS",
    "TIER_NOTES",
    "WORD_FIELDS",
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
    "held_predictors",
    "load",
    "predict",
    "score_frame",
]
