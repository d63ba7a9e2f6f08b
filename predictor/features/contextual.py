"""The features of a word in its context. Adding some is adding an entry to CONTEXT_FEATURES."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from predictor.features.providers import Context, ContextFeatures
from predictor.languages import LANGUAGES
from predictor.text.frequency import frequency_list

_FAR, _NEAR = ("width", "zipf"), ("width", "zipf", "trailing_punctuation", "capital")
_NEIGHBOURS = [
    (name, step) for step in (-2, -1, 1, 2) for name in (_NEAR if abs(step) == 1 else _FAR)
]


def _neighbours(context: Context) -> Iterator[np.ndarray]:
    """Word features of the words on each side. A neighbour beyond the sentence is all zeros."""
    for name, step in _NEIGHBOURS:
        exists = (context.place >= -step) & (context.left >= step)
        yield np.roll(context.lexical[name], -step) * exists


def _in_text(context: Context) -> Iterator[np.ndarray]:
    yield context.place + context.per_word([s.words_before for s in context.sentences])
    yield context.left + context.per_word([s.words_after for s in context.sentences])
    yield context.per_word([s.sentences_before for s in context.sentences])


def _mentions(context: Context) -> Iterator[np.ndarray]:
    yield np.concatenate([sentence.mentions for sentence in context.sentences])


def _language(context: Context) -> Iterator[np.ndarray]:
    yield context.per_word([_usual_length(s.language) for s in context.sentences])
    codes = np.array([sentence.language for sentence in context.sentences])
    yield from (context.per_word(codes == code) for code in LANGUAGES)


@cache
def _usual_length(code: str) -> float:
    """The mean length of the language's common words, which sets what counts as long in it."""
    return float(np.mean([len(word) for word in frequency_list(code).common]))


CONTEXT_FEATURES = [
    ContextFeatures(
        tuple(f"{name}{step:+}" for name, step in _NEIGHBOURS), "neighbours", _neighbours
    ),
    ContextFeatures(
        ("place_in_sentence", "left_in_sentence"), "position", lambda c: (c.place, c.left)
    ),
    ContextFeatures(("place_in_text", "left_in_text", "sentences_before"), "position", _in_text),
    ContextFeatures(("mentions",), "rarity", _mentions),
    ContextFeatures(("language_length", *(f"is_{code}" for code in LANGUAGES)), None, _language),
]
