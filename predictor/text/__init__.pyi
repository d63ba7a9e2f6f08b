from .alignment import stretches
from .prepare import prepare_text
from .sentences import Sentence
from .spelling import core

__all__ = ["Sentence", "core", "prepare_text", "stretches"]
