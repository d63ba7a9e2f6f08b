"""What can be said of a word without its context. Worked out once for each distinct word."""

import struct
from functools import lru_cache
from typing import NamedTuple

import regex

from predictor.features.frequency import frequency_list
from predictor.features.ipa import transcribe
from predictor.features.norms import NORMS, norms
from predictor.features.sounds import SOUND_FEATURES, sound_features
from predictor.languages import LANGUAGES
from predictor.text.spelling import core
from predictor.threads import give_way

LEXICAL_FEATURES = (
    "length",
    "width",
    "zipf",
    "stem_zipf",
    "stem_share",
    "capital",
    "digits",
    "parts",
    "leading_punctuation",
    "trailing_punctuation",
    *SOUND_FEATURES,
    *NORMS,
)

_pack = struct.Struct(f"{len(LEXICAL_FEATURES)}f").pack
_NO_WIDTH = regex.compile(r"\p{Mn}")
_DOUBLE_WIDTH = regex.compile(r"\p{East_Asian_Width=Wide}")
_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+")


class Entry(NamedTuple):
    ipa: str | None
    length: int
    zipf: float
    features: bytes
    """LEXICAL_FEATURES as float32, which a matrix is quickly joined from."""


def look_up(word: str, code: str) -> Entry:
    # Caching only words of a natural length bounds the cache in bytes too.
    return _cached(word, code) if len(word) <= 40 else _describe(word, code)


def forget() -> None:
    _cached.cache_clear()


def _describe(word: str, code: str) -> Entry:
    give_way()  # One sentence of long, new words takes a tenth of a second.
    letters = core(word)
    ipa = transcribe(word, LANGUAGES[code])
    frequencies = frequency_list(code).describe(letters)
    leading = word.find(letters)
    features = (
        len(letters),
        len(word) if word.isascii() else sum(map(_width, word)),
        *frequencies,
        letters[:1].isupper() + (len(letters) > 1 and letters.isupper()),
        sum(map(str.isdigit, letters)),
        1 if letters.isalpha() else len(_PART.findall(letters)),
        leading,
        len(word) - len(letters) - leading,
        *sound_features(ipa, code),
        *norms(letters, code),
    )
    return Entry(ipa, len(letters), round(frequencies[0], 2), _pack(*features))


@lru_cache(maxsize=20_000)
def _width(character: str) -> int:
    return 1 - bool(_NO_WIDTH.match(character)) + bool(_DOUBLE_WIDTH.match(character))


_cached = lru_cache(maxsize=200_000)(_describe)
