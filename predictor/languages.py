"""The languages on offer. Adding one is adding a row."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from predictor.errors import InputError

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
    """The Unicode script that the transcriber understands."""
    transcriber: Literal["epitran", "espeak", "pinyin"]
    voice: str
    """The transcriber's own name for the language."""
    direction: Literal["ltr", "rtl"] = "ltr"
    segmenter: Literal["spaces", "jieba"] = "spaces"
    relative: str | None = None
    """The related language whose frequency list is used, where wordfreq has none for this one."""
    calibration_corpus: str = "MECO"
    """The corpus whose overall speed predictions are reported on."""


LANGUAGES = {
    language.code: language
    for language in (
        Language("ar", "Arabic", "Arabic", "epitran", "ara-Arab", direction="rtl"),
        Language("ca", "Catalan", "Latin", "epitran", "cat-Latn"),
        Language("zh", "Chinese", "Han", "pinyin", "cmn-Latn", segmenter="jieba"),
        Language("cs", "Czech", "Latin", "epitran", "ces-Latn"),
        Language("da", "Danish", "Latin", "espeak", "da", calibration_corpus="CopCo"),
        Language("nl", "Dutch", "Latin", "epitran", "nld-Latn"),
        Language("en", "English", "Latin", "espeak", "en-us"),
        Language("et", "Estonian", "Latin", "epitran", "est-Latn", relative="fi"),
        Language("fi", "Finnish", "Latin", "epitran", "fin-Latn"),
        Language("fr", "French", "Latin", "epitran", "fra-Latn"),
        Language("de", "German", "Latin", "epitran", "deu-Latn"),
        Language("el", "Greek", "Greek", "espeak", "el"),
        Language("he", "Hebrew", "Hebrew", "espeak", "he", direction="rtl"),
        Language("hi", "Hindi", "Devanagari", "epitran", "hin-Deva", calibration_corpus="PAHEC"),
        Language("hu", "Hungarian", "Latin", "epitran", "hun-Latn"),
        Language("id", "Indonesian", "Latin", "epitran", "ind-Latn"),
        Language("it", "Italian", "Latin", "epitran", "ita-Latn"),
        Language("ko", "Korean", "Hangul", "epitran", "kor-Hang"),
        Language("nb", "Norwegian Bokmål", "Latin", "espeak", "nb"),
        Language("pl", "Polish", "Latin", "epitran", "pol-Latn"),
        Language("pt", "Portuguese", "Latin", "epitran", "por-Latn"),
        Language("ro", "Romanian", "Latin", "epitran", "ron-Latn"),
        Language("ru", "Russian", "Cyrillic", "epitran", "rus-Cyrl"),
        Language("es", "Spanish", "Latin", "epitran", "spa-Latn"),
        Language("sv", "Swedish", "Latin", "epitran", "swe-Latn"),
        Language("tr", "Turkish", "Latin", "epitran", "tur-Latn"),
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
        raise InputError(
            f"The language {name[:40]!r} is not supported. "
            f"Use one of: {', '.join(sorted(LANGUAGES))}."
        )
    return language
