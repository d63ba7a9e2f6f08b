"""The features of a word without its context. Adding some is adding an entry to WORD_FEATURES."""

import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from predictor.features.ipa import transcribe
from predictor.features.norms import NORMS, norms
from predictor.features.providers import Spelling, WordFeatures
from predictor.features.sounds import SOUND_FEATURES, sound_features
from predictor.languages import LANGUAGES
from predictor.text.frequency import frequency_list
from predictor.text.sentences import Sentence
from predictor.text.spelling import core, unpointed

_NO_WIDTH = regex.compile(r"\p{Mn}")
_DOUBLE_WIDTH = regex.compile(r"\p{East_Asian_Width=Wide}")
_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def _size(word: Spelling) -> tuple[int, int]:
    form = word.form
    return len(word.letters), len(form) if form.isascii() else sum(map(_width, form))


def _case_and_digits(word: Spelling) -> tuple[int, int]:
    letters = word.letters
    capital = letters[:1].isupper() + (len(letters) > 1 and letters.isupper())
    return capital, sum(map(str.isdigit, letters))


def _parts(word: Spelling) -> tuple[int]:
    return (1 if word.letters.isalpha() else len(_PART.findall(word.letters)),)


def _punctuation(word: Spelling) -> tuple[int, int]:
    leading = word.form.find(word.letters)
    return leading, len(word.form) - len(word.letters) - leading


WORD_FEATURES = [
    WordFeatures(("length", "width"), "length", _size),
    WordFeatures(("zipf", "stem_zipf", "stem_share"), "rarity", lambda word: word.frequencies),
    WordFeatures(("capital", "digits"), "kind of word", _case_and_digits),
    WordFeatures(("parts",), "length", _parts),
    WordFeatures(("leading_punctuation", "trailing_punctuation"), "position", _punctuation),
    WordFeatures(SOUND_FEATURES, "sound", lambda word: sound_features(word.ipa, word.language)),
    WordFeatures(NORMS, "kind of word", lambda word: norms(word.letters, word.language)),
]
LEXICAL_FEATURES = [name for provider in WORD_FEATURES for name in provider.names]

_pack = struct.Struct(f"{len(LEXICAL_FEATURES)}f").pack


class Entry(NamedTuple):
    ipa: str | None
    length: int
    zipf: float
    features: bytes
    """LEXICAL_FEATURES as float32, which a matrix is quickly joined from."""


def look_up(word: str, code: str) -> Entry:
    # Caching only words of a natural length bounds the cache in bytes too.
    return _cached(word, code) if len(word) <= 40 else _describe(word, code)


def look_up_all(sentences: Iterable[Sentence]) -> Iterator[Entry]:
    return (look_up(word, sentence.language) for sentence in sentences for word in sentence.words)


def forget() -> None:
    _cached.cache_clear()


def _describe(written: str, code: str) -> Entry:
    form = unpointed(written)
    if form != written:  # The models learnt from text without points, so only the IPA has them.
        return look_up(form, code)._replace(ipa=transcribe(written, LANGUAGES[code]))
    letters, ipa = core(form), transcribe(form, LANGUAGES[code])
    word = Spelling(form, letters, code, ipa, frequency_list(code).describe(letters))
    features: list[float] = []
    for provider in WORD_FEATURES:
        features += provider.values(word)
    return Entry(ipa, len(letters), round(word.frequencies[0], 2), _pack(*features))


@lru_cache(maxsize=20_000)
def _width(character: str) -> int:
    return 1 - bool(_NO_WIDTH.match(character)) + bool(_DOUBLE_WIDTH.match(character))


_cached = lru_cache(maxsize=200_000)(_describe)
