"""The IPA features of Imperial (2022): length, vowels, n-grams, surprisal and entropy."""

import math
import unicodedata
from collections import Counter
from functools import cache

import regex

from predictor.features.frequency import frequency_list
from predictor.features.ipa import transcribe
from predictor.languages import LANGUAGES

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
    """In the order of SOUND_FEATURES; all zero for a word with no transcription."""
    sounds = _sounds(ipa)
    size = len(sounds)
    if not size:
        return (0.0,) * len(SOUND_FEATURES)
    vowels = sum(sound in _VOWELS for sound in sounds)
    bigrams, trigrams = _ngrams(sounds, 2), _ngrams(sounds, 3)
    return (
        size,
        vowels,
        vowels / size,
        len(set(bigrams)),
        len(bigrams),
        len(set(bigrams)) / size,
        len(set(trigrams)),
        len(trigrams),
        len(set(trigrams)) / size,
        _phonotactics(code).bits_per_sound(sounds),
        -sum(n / size * math.log2(n / size) for n in Counter(sounds).values()),
    )


def _sounds(ipa: str | None) -> str:
    """One character a sound. Diacritics go, as the transcribers mark them unevenly."""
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

    def bits_per_sound(self, sounds: str) -> float:
        bits = 0.0
        for trigram in _ngrams(f"##{sounds}#", 3):
            chance = 0.02
            for ngram in (trigram[2], trigram[1:], trigram):
                seen = self._counts.get(ngram, 0) + self._PRIOR * chance
                chance = seen / (self._contexts.get(ngram[:-1], 0) + self._PRIOR)
            bits -= math.log2(chance)
        return bits / (len(sounds) + 1)


@cache
def _phonotactics(code: str) -> Phonotactics:
    words = (_sounds(transcribe(word, LANGUAGES[code])) for word in frequency_list(code).common)
    return Phonotactics([word for word in words if word])
