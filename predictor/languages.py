"""The languages on offer. Adding one is adding a row."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from predictor.errors import InputError
from predictor.language_names import OTHER_LANGUAGES

Tier = Literal["measured", "relative", "estimated"]
"""How far a model's training data covers a language."""

TIER_NOTES: dict[Tier, str] = {
    "measured": "Trained on eye-tracking recordings in this language.",
    "relative": (
        "Trained on eye-tracking recordings in this language, but their level in "
        "milliseconds is unknown and is borrowed from other languages."
    ),
    "estimated": "No recordings in this language: the times are estimated from other languages.",
}


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    script: str
    """The Unicode script that it is written in."""
    transcriber: Literal["epitran", "espeak", "pinyin"]
    voice: str
    """The transcriber's own name for the language."""
    direction: Literal["ltr", "rtl"] = "ltr"
    segmenter: Literal["spaces", "jieba"] = "spaces"
    dotted_ordinals: bool = False
    """Whether `3.` is how it writes "third"."""
    calibration_corpus: str = "MECO"
    """The corpus whose overall speed predictions are reported on."""


LANGUAGES = {
    language.code: language
    for language in (
        Language("ar", "Arabic", "Arabic", "espeak", "ar", direction="rtl"),
        Language("ca", "Catalan", "Latin", "espeak", "ca"),
        Language("zh", "Chinese", "Han", "pinyin", "cmn-Latn", segmenter="jieba"),
        Language("cs", "Czech", "Latin", "espeak", "cs", dotted_ordinals=True),
        Language(
            "da",
            "Danish",
            "Latin",
            "espeak",
            "da",
            calibration_corpus="CopCo",
            dotted_ordinals=True,
        ),
        Language("nl", "Dutch", "Latin", "espeak", "nl"),
        Language("en", "English", "Latin", "espeak", "en-us"),
        Language("et", "Estonian", "Latin", "espeak", "et", dotted_ordinals=True),
        Language("fi", "Finnish", "Latin", "epitran", "fin-Latn", dotted_ordinals=True),
        Language("fr", "French", "Latin", "espeak", "fr-fr"),
        Language("de", "German", "Latin", "espeak", "de", dotted_ordinals=True),
        Language("el", "Greek", "Greek", "espeak", "el"),
        Language("he", "Hebrew", "Hebrew", "espeak", "he", direction="rtl"),
        Language("hi", "Hindi", "Devanagari", "espeak", "hi", calibration_corpus="PAHEC"),
        Language("hu", "Hungarian", "Latin", "epitran", "hun-Latn", dotted_ordinals=True),
        Language("id", "Indonesian", "Latin", "epitran", "ind-Latn"),
        Language("it", "Italian", "Latin", "espeak", "it"),
        Language("ko", "Korean", "Hangul", "epitran", "kor-Hang"),
        Language("nb", "Norwegian Bokmål", "Latin", "espeak", "nb", dotted_ordinals=True),
        Language("pl", "Polish", "Latin", "epitran", "pol-Latn", dotted_ordinals=True),
        Language("pt", "Portuguese", "Latin", "espeak", "pt"),
        Language("ro", "Romanian", "Latin", "epitran", "ron-Latn"),
        Language("ru", "Russian", "Cyrillic", "epitran", "rus-Cyrl"),
        Language("es", "Spanish", "Latin", "epitran", "spa-Latn"),
        Language("sv", "Swedish", "Latin", "espeak", "sv"),
        Language("tr", "Turkish", "Latin", "epitran", "tur-Latn", dotted_ordinals=True),
        Language("uk", "Ukrainian", "Cyrillic", "epitran", "ukr-Cyrl"),
    )
}

_BY_NAME = {
    **LANGUAGES,
    **{language.name.lower(): language for language in LANGUAGES.values()},
    "no": LANGUAGES["nb"],
    "norwegian": LANGUAGES["nb"],
}


@lru_cache(maxsize=256)
def language_key(name: str) -> str:
    """The same string for every way of naming one language: its code, if it is supported."""
    plain = unicodedata.normalize("NFKC", name).strip().rstrip(".").lower()
    language = _BY_NAME.get(plain.replace("_", "-").partition("-")[0])
    return language.code if language else plain


def get_language(name: str) -> Language:
    """Find a language by code (`de`), locale (`de-AT`) or English name, in any letter case."""
    language = LANGUAGES.get(language_key(name[:40]))
    if language is None:
        known = OTHER_LANGUAGES.get(re.split("[-_]", language_key(name[:40]))[0])
        raise InputError(
            f"{known or f'The language {name[:40]!r}'} is not supported. Use one of: "
            f"{', '.join(f'{it.name} ({code})' for code, it in LANGUAGES.items())}."
        )
    return language
