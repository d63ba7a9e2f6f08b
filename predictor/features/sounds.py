"""The IPA features of Imperial (2022): length, vowels, n-grams, surprisal and entropy."""

import math
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from itertools import pairwise

import regex

from predictor.features.ipa import transcribe
from predictor.languages import LANGUAGES
from predictor.text.frequency import frequency_list

SOUND_FEATURES = (
    "ipa_length",
    "ipa_vowels",
    "ipa_vowel_share",
    "bigram_count",
    "bigram_sum",
    "bigram_norm",
    "trigram_count",
    "trigram_sum",
    "trigram_norm",
    "phonotactic_surprisal",
    "ipa_entropy",
)

_VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")
_NOT_A_SOUND = regex.compile(r"[\p{M}\p{Lm}]")


def sound_features(ipa: str | None, code: str) -> tuple[float, ...]:
    """The values of SOUND_FEATURES, which are all zero for a word with no transcription."""
    sounds = _sounds(ipa)
    size = len(sounds)
    if not size:
        return (0.0,) * len(SOUND_FEATURES)
    vowels = sum(map(_VOWELS.__contains__, sounds))
    bigrams = len(set(pairwise(sounds)))
    trigrams = len(set(zip(sounds, sounds[1:], sounds[2:], strict=False)))
    shares = [sounds.count(sound) / size for sound in dict.fromkeys(sounds)]
    return (
        size,
        vowels,
        vowels / size,
        bigrams,
        size - 1,
        bigrams / size,
        trigrams,
        max(size - 2, 0),
        trigrams / size,
        _phonotactics(code).bits_per_sound(sounds),
        -sum([share * math.log2(share) for share in shares]),
    )


def _sounds(ipa: str | None) -> str:
    """The transcription with one character a sound.

    Diacritics go, as the transcribers mark them unevenly.
    """
    return str(_NOT_A_SOUND.sub("", unicodedata.normalize("NFD", ipa or "")))


def _ngrams(sounds: str, size: int) -> list[str]:
    return [sounds[start : start + size] for start in range(len(sounds) - size + 1)]


class Phonotactics:
    """A trigram model of a language's sounds, smoothed towards bigrams and single sounds."""

    _PRIOR = 5.0

    def __init__(self, words: list[str]) -> None:
        self._counts = Counter(
            trigram[start:]
            for word in words
            for trigram in _ngrams(f"##{word}#", 3)
            for start in range(3)
        )
        self._contexts: Counter[str] = Counter()
        for ngram, count in self._counts.items():
            self._contexts[ngram[:-1]] += count
        self._remembered = lru_cache(maxsize=8192)(self._bits)

    def bits_per_sound(self, sounds: str) -> float:
        return sum(map(self._remembered, _ngrams(f"##{sounds}#", 3))) / (len(sounds) + 1)

    def _bits(self, trigram: str) -> float:
        chance = 0.02
        for ngram in (trigram[2], trigram[1:], trigram):
            seen = self._counts.get(ngram, 0) + self._PRIOR * chance
            chance = seen / (self._contexts.get(ngram[:-1], 0) + self._PRIOR)
        return -math.log2(chance)


@cache
def _phonotactics(code: str) -> Phonotactics:
    words = (_sounds(transcribe(word, LANGUAGES[code])) for word in frequency_list(code).common)
    return Phonotactics([word for word in words if word])
