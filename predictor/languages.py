"""The languages on offer. Adding one is adding a row."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from predictor.errors import InputError

Tier = Literal["measured", "relative", "estimated"]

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
    tier: Tier
    script: str
    """The Unicode script that the transcriber understands."""
    transcriber: Literal["epitran", "espeak", "pinyin"]
    voice: str
    """The transcriber's own name for the language."""
    direction: Literal["ltr", "rtl"] = "ltr"
    segmenter: Literal["spaces", "jieba"] = "spaces"
    relative: str | None = None
    """Where wordfreq has no list: the related language whose list stands in."""
    level_corpus: str = "MECO"
    """The corpus whose overall speed predictions are reported on."""


LANGUAGES = {
    language.code: language
    for language in (
        Language("ar", "Arabic", "estimated", "Arabic", "epitran", "ara-Arab", direction="rtl"),
        Language("ca", "Catalan", "estimated", "Latin", "epitran", "cat-Latn"),
        Language("zh", "Chinese", "relative", "Han", "pinyin", "cmn-Latn", segmenter="jieba"),
        Language("cs", "Czech", "estimated", "Latin", "epitran", "ces-Latn"),
        Language("da", "Danish", "measured", "Latin", "espeak", "da", level_corpus="CopCo"),
        Language("nl", "Dutch", "measured", "Latin", "epitran", "nld-Latn"),
        Language("en", "English", "measured", "Latin", "espeak", "en-us"),
        Language("et", "Estonian", "estimated", "Latin", "epitran", "est-Latn", relative="fi"),
        Language("fi", "Finnish", "measured", "Latin", "epitran", "fin-Latn"),
        Language("fr", "French", "estimated", "Latin", "epitran", "fra-Latn"),
        Language("de", "German", "measured", "Latin", "epitran", "deu-Latn"),
        Language("el", "Greek", "measured", "Greek", "espeak", "el"),
        Language("he", "Hebrew", "measured", "Hebrew", "espeak", "he", direction="rtl"),
        Language(
            "hi", "Hindi", "measured", "Devanagari", "epitran", "hin-Deva", level_corpus="PAHEC"
        ),
        Language("hu", "Hungarian", "estimated", "Latin", "epitran", "hun-Latn"),
        Language("id", "Indonesian", "estimated", "Latin", "epitran", "ind-Latn"),
        Language("it", "Italian", "measured", "Latin", "epitran", "ita-Latn"),
        Language("ko", "Korean", "measured", "Hangul", "epitran", "kor-Hang"),
        Language("nb", "Norwegian Bokmål", "estimated", "Latin", "espeak", "nb"),
        Language("pl", "Polish", "estimated", "Latin", "epitran", "pol-Latn"),
        Language("pt", "Portuguese", "estimated", "Latin", "epitran", "por-Latn"),
        Language("ro", "Romanian", "estimated", "Latin", "epitran", "ron-Latn"),
        Language("ru", "Russian", "measured", "Cyrillic", "epitran", "rus-Cyrl"),
        Language("es", "Spanish", "measured", "Latin", "epitran", "spa-Latn"),
        Language("sv", "Swedish", "estimated", "Latin", "epitran", "swe-Latn"),
        Language("tr", "Turkish", "measured", "Latin", "epitran", "tur-Latn"),
        Language("uk", "Ukrainian", "estimated", "Cyrillic", "epitran", "ukr-Cyrl"),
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


def language_code(name: str | None) -> str:
    """The code for a user's choice, or nothing if the language is left to detection."""
    return get_language(name).code if name else ""


def get_language(name: str) -> Language:
    """Find a language by code (`de`), locale (`de-AT`) or English name, in any letter case."""
    language = LANGUAGES.get(language_key(name[:40]))
    if language is None:
        raise InputError(
            f"The language {name[:40]!r} is not supported. "
            f"Use one of: {', '.join(sorted(LANGUAGES))}."
        )
    return language
