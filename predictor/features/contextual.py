"""The features of a word in its context. Adding some is adding an entry to CONTEXT_FEATURES."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from predictor.features.providers import Context, ContextFeatures
from predictor.languages import LANGUAGES
from predictor.text.frequency import frequency_list

_FAR = ("width", "zipf")
_NEAR = (*_FAR, "trailing_punctuation", "capital", "digits")
_NEIGHBOURS = [
    *((name, step) for step in (-2, -1, 1, 2) for name in (_NEAR if abs(step) == 1 else _FAR)),
    ("leading_punctuation", 1),
]
_REACH = 4
_COMMONEST_ZIPF = 7
_BITS_A_UNIT = 32
"""The unit of surprisal as a feature. It keeps a trend on its log nearly linear."""


def _neighbours(context: Context) -> Iterator[np.ndarray]:
    return (context.neighbour(context.lexical[name], step) for name, step in _NEIGHBOURS)


def _sentence(context: Context) -> Iterator[np.ndarray]:
    lexical = context.lexical
    return map(context.sentence_mean, (lexical["zipf"], lexical["width"], lexical["digits"] > 0))


def _in_sentence(context: Context) -> Iterator[np.ndarray]:
    """The place in the sentence and in the clause, which any punctuation ends."""
    yield from (context.place, context.left)
    yield context.place / np.maximum(context.place + context.left, 1)
    ends = np.flatnonzero((context.lexical["trailing_punctuation"] > 0) | (context.left == 0))
    sizes, words = np.diff(ends, prepend=-1), np.arange(len(context.place))
    yield words - np.repeat(ends + 1 - sizes, sizes)
    yield np.repeat(ends, sizes) - words


def _in_text(context: Context) -> Iterator[np.ndarray]:
    """The place in the text, whose effect is that of each lab's screen."""
    yield context.place + context.per_word([s.words_before for s in context.sentences])
    yield context.left + context.per_word([s.words_after for s in context.sentences])
    yield context.per_word([s.sentences_before for s in context.sentences])


def _rarity(context: Context) -> np.ndarray:
    return np.asarray(_COMMONEST_ZIPF - context.lexical["zipf"]).clip(0)


def _novelty(context: Context) -> np.ndarray:
    """A word's rarity if the text has not had it yet."""
    return np.where(context.joined("mentions"), 0, _rarity(context))


def _newness(context: Context) -> Iterator[np.ndarray]:
    familiarity = context.joined("familiarity")
    yield from (_novelty(context), familiarity, (1 - familiarity) * context.lexical["width"])


def _newness_around(context: Context) -> Iterator[np.ndarray]:
    novelty, rarity = _novelty(context), _rarity(context)
    yield from (context.neighbour(novelty, step) for step in (-1, 1))
    yield from (context.nearby_mean(novelty, _REACH), context.sentence_mean(novelty))
    known = context.sentence_mean(context.joined("familiarity") * rarity)
    yield known / np.maximum(context.sentence_mean(rarity), 0.1)


def _predictability(context: Context) -> Iterator[np.ndarray]:
    """Features from a language model. They are zero for a word that none has read."""
    bits = context.predictability[:3] if context.predictability else [context.place * 0] * 3
    surprisal, first, entropy = (np.nan_to_num(column) / _BITS_A_UNIT for column in bits)
    yield from (surprisal, first, entropy)
    yield from (context.neighbour(surprisal, step) for step in (-2, -1, 1, 2))
    yield from (context.nearby_mean(surprisal, _REACH), context.sentence_mean(surprisal))
    # How much less expected the word is here than anywhere, plus a unit to keep it positive.
    by_frequency = (9 - context.lexical["zipf"]) * np.log2(10) / _BITS_A_UNIT
    yield np.maximum(1 + surprisal - by_frequency, 0) * (surprisal > 0)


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
        ("sentence_zipf", "sentence_width", "sentence_digits"), "neighbours", _sentence
    ),
    ContextFeatures(
        (
            "place_in_sentence",
            "left_in_sentence",
            "share_of_sentence",
            "place_in_clause",
            "left_in_clause",
        ),
        "position",
        _in_sentence,
    ),
    ContextFeatures(
        ("place_in_text", "left_in_text", "sentences_before"), "position", _in_text, retired=True
    ),
    ContextFeatures(("mentions",), "rarity", lambda context: [context.joined("mentions")]),
    ContextFeatures(("novelty", "familiarity", "unfamiliar_width"), "rarity", _newness),
    ContextFeatures(
        ("novelty-1", "novelty+1", "nearby_novelty", "sentence_novelty", "sentence_familiarity"),
        "neighbours",
        _newness_around,
    ),
    ContextFeatures(
        (
            *("surprisal", "first_surprisal", "entropy"),
            *("surprisal-2", "surprisal-1", "surprisal+1", "surprisal+2"),
            *("nearby_surprisal", "sentence_surprisal", "surprisal_over_frequency"),
        ),
        "predictability",
        _predictability,
    ),
    ContextFeatures(("language_length", *(f"is_{code}" for code in LANGUAGES)), None, _language),
]
