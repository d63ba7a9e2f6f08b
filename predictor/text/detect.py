"""Guesses a text's language, and says so when it cannot."""

import math
from functools import cache

import numpy as np
import regex
import wordfreq
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from predictor.errors import InputError
from predictor.languages import LANGUAGES, Language
from predictor.text.frequency import FrequencyList
from predictor.text.words import find_words, has_han

_SAMPLE_CHARACTERS = 3000
_SURE = 0.8
_VARIETIES = {
    "no": "nb",
    "wuu": "zh",
    "yue": "zh",
    "ary": "ar",
    "arz": "ar",
    "hbo": "he",
    "pcm": "en",
}
_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_ADDRESS = regex.compile(r"\S*(?:://|www\.|\w@\w)\S*")
_CJK_GAP = regex.compile(r"(?<=[\p{Han}。]) (?=\p{Han})")
# In Zipf units: a word missing from a language's list, and any word where there is no list.
_UNLISTED, _NO_LIST = 2.0, 3.2
_UNCLEAR = "The language of this text is unclear, or not supported. Choose the language yourself."
_ENGLISH_PRIOR = 1.5
"""English's head start in log10 units. A shared word such as "cat" is most likely English."""


def detect_language(text: str) -> Language:
    language = _likeliest(text)
    # Full-width commas alone suggest Chinese, and words are counted on the promise of this check.
    if language.segmenter == "jieba" and not has_han(text):
        raise InputError(_UNCLEAR)
    return language


def _likeliest(text: str) -> Language:
    letter = _LETTER.search(text)
    if not letter:
        raise InputError("There are no letters in this text, so its language cannot be told.")
    # The guess rests on what a reader sees, not on line breaks or invisible characters.
    start = max(letter.start() - 20, 0)
    words = find_words(text[start : start + 4 * _SAMPLE_CHARACTERS], LANGUAGES["en"])
    prose = [w.form for w in words if w.form.isalpha() or not _ADDRESS.match(w.form[:100])]
    sample = _CJK_GAP.sub("", " ".join(prose))[:_SAMPLE_CHARACTERS]

    code, chance = _identifier().classify(sample)
    if chance >= _SURE and code in LANGUAGES:
        return LANGUAGES[code]

    chances: dict[str, float] = dict.fromkeys(LANGUAGES, 0.0)
    for code, chance in _identifier().rank(sample):
        code = _VARIETIES.get(code, code)
        chances[code] = chances.get(code, 0.0) + chance
    best = max(chances, key=chances.__getitem__)
    if chances[best] < _SURE:
        best = _by_vocabulary(sample, chances)
    if best in LANGUAGES:
        return LANGUAGES[best]
    if chances.get(best, 0) >= _SURE and best != "zxx":
        raise InputError(
            f"This looks like a language that is not supported (code {best!r}). "
            "If that is wrong, choose the language yourself."
        )
    raise InputError(_UNCLEAR)


def _by_vocabulary(sample: str, chances: dict[str, float]) -> str:
    """The language whose frequency list fits the words best.

    Letter statistics say little about a few words.
    """
    words = list(dict.fromkeys(_WORD.findall(sample)))[:40]
    if not words:
        return "zxx"
    least = max(chances.values()) / 100

    def log_likelihood(code: str) -> float:
        common = _common_words(code)
        letters = math.log10(chances[code]) + (_ENGLISH_PRIOR if code == "en" else 0)
        if common is None:
            return letters + _NO_LIST * len(words)
        return letters + float(np.maximum(common.listed(words), _UNLISTED).sum())

    return max((code for code, chance in chances.items() if chance > least), key=log_likelihood)


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _common_words(code: str) -> FrequencyList | None:
    return FrequencyList(code, "small") if code in wordfreq.available_languages("small") else None
