"""Guesses the language of a passage, and says so when it cannot."""

import math
from functools import cache

import numpy as np
import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from predictor.errors import InputError
from predictor.language_names import OTHER_LANGUAGES
from predictor.languages import LANGUAGES, Language
from predictor.text.chinese import has_han
from predictor.text.frequency import FrequencyList, frequency_list
from predictor.text.hidden import FOOTNOTE, LINE_BREAK, UNSEEN
from predictor.text.scripts import main_script, script_shares
from predictor.text.spelling import ADDRESS, normal_form, unpointed
from predictor.text.word_lists import has_list

UNCLEAR = ""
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
_TOLD_BY_WORDS = ("id", "ms")
"""Two languages that spell so alike that only their vocabulary tells them apart."""
_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_WRAPPED = regex.compile(rf"(?<=\p{{L}})-{LINE_BREAK}(?=\p{{Ll}})")
_CJK_GAP = regex.compile(r"(?<=[\p{Han}。]) (?=\p{Han})")
_QUOTED = regex.compile(
    r'"[^"]{1,250}"|„[^„"]{1,250}"|«[^«»]{1,250}»|»[^«»]{1,250}[«»]|「[^「」]{1,80}」'
    r"|(?<![\p{L}\p{N}])'.{1,250}?'(?!\p{L})"
)
# In Zipf units: a word missing from a language's list, and any word where there is no list.
_UNLISTED, _NO_LIST = 2.0, 3.2
_PRIORS = {"en": 1.5, "ms": -2.0}
"""Head starts in log10 units: a shared word is most likely English, and seldom Malay."""
_CLEAR_LEAD = 3.0
"""The lead in summed Zipf with which the words outside quotation marks overrule the rest."""
_LEAD, _LEAD_A_WORD = 4.0, 0.5
"""The lead in summed Zipf that a language needs over the usual one: in all, and a word."""


def sample_of(text: str) -> str:
    """The opening of a text as a reader sees it, which is all that a guess rests on."""
    letter = _LETTER.search(text)
    start = max(letter.start() - 20, 0) if letter else 0
    seen = FOOTNOTE.sub("", UNSEEN.sub("", text[start : start + 4 * _SAMPLE_CHARACTERS]))
    words = _WRAPPED.sub("", seen).split()
    prose = (word for word in words if word.isalpha() or not ADDRESS.match(word[:100]))
    # Before the language is known, any that has the script gives the normal forms.
    spelt_as = LANGUAGES["ru" if main_script(seen) == "Cyrillic" else "en"]
    forms = (word if has_han(word) else unpointed(normal_form(word, spelt_as)) for word in prose)
    return str(_CJK_GAP.sub("", " ".join(forms)))[:_SAMPLE_CHARACTERS]


def unquoted(sample: str) -> str:
    """The sample without its quoted phrases, unless they are nearly all of it."""
    rest = _QUOTED.sub(" ", sample)
    return rest if len(_WORD.findall(rest)) > 1 or has_han(rest) else sample


def supported(code: str) -> Language:
    """The language with a guessed code, or an error that says what was seen instead."""
    if code in LANGUAGES:
        return LANGUAGES[code]
    if code in OTHER_LANGUAGES:
        raise InputError(
            f"This looks like {OTHER_LANGUAGES[code]}, which is not supported. "
            "If that is wrong, choose the language yourself."
        )
    raise InputError(
        "The language of this text is unclear, or not supported. Choose the language yourself."
    )


def guess_language(sample: str) -> str:
    """The code of a sample's language, which need not be on offer, or UNCLEAR."""
    whole, rest = _likeliest(sample), unquoted(sample)
    if rest == sample or (outside := _likeliest(rest)) in (whole, UNCLEAR):
        return whole
    if main_script(rest) != main_script(sample):
        return outside
    words = words_of(rest)
    leads = outside in LANGUAGES and fit(words, outside) - fit(words, whole) > _CLEAR_LEAD
    return outside if leads else whole


def words_of(sample: str) -> list[str]:
    """The distinct words by which a sample's vocabulary is judged."""
    return list(dict.fromkeys(_WORD.findall(sample[:600])))[:40]


def fit(words: list[str], code: str) -> float:
    """How usual some words are in a language, as their summed Zipf."""
    if common := _common_words(code):
        return float(np.maximum(common.listed(words), _UNLISTED).sum())
    if code in LANGUAGES:  # Its estimates know some words, but not which ones it lacks.
        return float(np.maximum(frequency_list(code).listed(words), _NO_LIST).sum())
    return _NO_LIST * len(words)


def is_clearly(words: list[str], code: str, usual: str) -> bool:
    """Whether some words fit a language so much better that they are not in the usual one."""
    return fit(words, code) - fit(words, usual) >= max(_LEAD, _LEAD_A_WORD * len(words))


def _likeliest(sample: str) -> str:
    shares = script_shares(sample)
    script = next(iter(shares), "")
    if not script or script == "Kana":
        return "ja" if script else UNCLEAR
    only = _written_in(script)
    if script in ("Han", "Hangul", "Hebrew"):
        return only[0]
    if len(shares) > 1:  # Names and terms in another script say nothing of the language.
        sample = " ".join(word for word in sample.split() if script in script_shares(word))

    code, chance = identifier().classify(sample)
    if chance >= _SURE and code in only:
        return str(code)
    chances: dict[str, float] = dict.fromkeys(only, 0.0)
    for code, chance in identifier().rank(sample):
        code = _VARIETIES.get(code, code)
        if code in only or code not in LANGUAGES:
            chances[code] = chances.get(code, 0.0) + chance
    chances |= dict.fromkeys(_TOLD_BY_WORDS, sum(chances.get(c, 0) for c in _TOLD_BY_WORDS))
    best = max(chances, key=chances.__getitem__)
    if chances[best] < _SURE or best in _TOLD_BY_WORDS:
        best = _by_vocabulary(sample, chances)
    is_named = best in OTHER_LANGUAGES and chances[best] >= _SURE
    return best if best in only or is_named else UNCLEAR


@cache
def _written_in(script: str) -> list[str]:
    return [code for code, language in LANGUAGES.items() if language.script == script]


def _by_vocabulary(sample: str, chances: dict[str, float]) -> str:
    """The language whose frequency list fits the words best.

    Letter statistics say little about a few words.
    """
    words, least = words_of(sample), max(chances.values()) / 100
    return max(
        (code for code, chance in chances.items() if chance > least),
        key=lambda code: math.log10(chances[code]) + _PRIORS.get(code, 0) + fit(words, code),
    )


@cache
def identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _common_words(code: str) -> FrequencyList | None:
    return FrequencyList(code, "small") if has_list(code, "small") else None
