"""Transcribes words into the International Phonetic Alphabet."""

import contextlib
import threading
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from unittest import mock

import regex

from predictor.features.hebrew import read_hebrew
from predictor.languages import LANGUAGES, Language
from predictor.text.spelling import core, unpointed

_MAX_LETTERS = 80
_JOINS = regex.compile(r"[-–/: ]+")
_ROMAN_NUMBER = regex.compile(r"[IVX]{2,}(?:e|ème|-lea)?")
_NOT_IPA = regex.compile(r"[^\p{Latin}\p{Lm}\u0300-\u036fβθχ]")

Rules = dict[str, str]
"""Patterns, each with what replaces it."""

_RESPELLINGS: dict[str, Rules] = {
    "ar": {"^الى$": "إلى", "(?<=^(?:ال)?)كم": "كَم", "^[أإ]$": "أَ"},
    "da": {"'": ""},
    "el": {",": ""},
    "he": {'"': ""},
    "ru": {"(?<=[аеёиоуыэюя])(?=[еёюя])": "й", "^что": "што", r"(?<=^(?:не|на)?мно)го$": "г'о"},
    "tr": {"â": "a", "î": "i", "û": "u"},
    "uk": {"(?:'|(?<=[аеиіоуяюєї]))(?=[яює])": "й", "ы": "и", "э": "е", "ё": "йо"},
}
"""What a transcriber would misread, spelt so that it does not."""
_NOTATIONS: dict[str, Rules] = {
    "ar": {r"\.": ""},
    "da": {"ε": "ɛ", r"\?": "ʔ"},
    "de": {"1": "ʔ"},
    "et": {r"\^": "ʲ"},
    "fi": {":": "ː"},
    "hi": {r"r\.h": "ɽʱ", r"r\.": "ɽ", r"\.": ""},
    "zh": {"z̩": "ɨ", "ʐ̩": "ʐɨ", "ɻ̩": "ɚ"},
}
"""What a transcriber writes that is not IPA, with the IPA for it."""
_ONE_LETTER_WORDS = {
    "ca": {letter: letter for letter in "dlmnst"},
    "cs": {"a": "a", "i": "ɪ", "o": "o", "u": "u"},
    "el": dict(zip("οόωηήσμτν", "oooiismtn", strict=True)),
    "en-us": {"a": "ə"},
    "fr-fr": dict(zip("yôcjdlnst", "iosʒdlnst", strict=True)),
    "it": {"d": "d", "l": "l"},
    "nb": {"é": "eː", "à": "a"},
    "nl": {"s": "s", "t": "ət", "n": "ən", "k": "ək"},
    "pt": {"é": "ɛ", "à": "a", "ó": "ɔ", "o": "u", "e": "i", "a": "ɐ"},
}
"""Words that eSpeak, given them alone, takes for the name of a letter."""
_NO_VOWEL = regex.compile("[^aáeéěiíoóuúůyý]+")
_UNSAID = str.maketrans("", "", " -,'\"")

# eSpeak keeps global state and is silently wrong when two threads use it.
_lock = threading.Lock()


def transcribe(word: str, language: Language) -> str | None:
    """The word in IPA, or None if it has digits or foreign letters, which would be misread."""
    letters = core(word)
    is_native = len(letters) <= _MAX_LETTERS and _native(language.script).fullmatch(letters)
    if not is_native or _ROMAN_NUMBER.fullmatch(letters):
        return None
    if language.code == "tr":
        letters = letters.replace("I", "ı").replace("İ", "i")
    bare = unpointed(letters)
    is_pointed = 3 * (len(letters) - len(bare)) >= len(bare)
    if language.code == "he" and (is_pointed or len(bare) == 1):
        return read_hebrew(letters) or None
    spelt = _rewritten((letters if is_pointed else bare).lower(), _RESPELLINGS.get(language.code))
    with _lock:
        convert = _transcriber(language.code)
        said = convert(spelt)
    ipa = _rewritten(said, _NOTATIONS.get(language.code)).translate(_UNSAID)
    # A transcriber passes on a letter that it does not know. Part of a word would be a wrong one.
    return unicodedata.normalize("NFC", ipa) if ipa and not _NOT_IPA.search(ipa) else None


def _rewritten(text: str, rules: Rules | None) -> str:
    for pattern, replacement in (rules or {}).items():
        text = _compiled(pattern).sub(replacement, text)
    return text


_compiled = cache(regex.compile)


@cache
def _native(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"""[[\p{{{script}}}&&\p{{L}}]\p{{M}}'"·,:/ –\-]+""", regex.V1)


@cache
def _transcriber(code: str) -> Callable[[str], str]:
    language = LANGUAGES[code]
    load = {"epitran": _epitran, "espeak": _espeak, "pinyin": _pinyin}[language.transcriber]
    return load(language.voice)


def _epitran(voice: str) -> Callable[[str], str]:
    from epitran.simple import SimpleEpitran

    # Transliteration never reads the table of articulatory features that epitran builds
    # for each language, and building it is nearly all of its start-up time and memory.
    with mock.patch("epitran.simple.panphon"):
        convert: Callable[[str], str] = SimpleEpitran(voice).transliterate
    return lambda word: "".join(map(convert, _JOINS.split(word)))


def _pinyin(voice: str) -> Callable[[str], str]:
    from pypinyin import lazy_pinyin

    convert = _epitran(voice)
    return lambda word: "".join(map(convert, lazy_pinyin(word, errors="ignore", v_to_u=True)))


def _espeak(voice: str) -> Callable[[str], str]:
    import espeakng_loader
    from phonemizer.backend import EspeakBackend
    from phonemizer.backend.espeak.wrapper import EspeakWrapper

    # Always the packaged build: a system eSpeak of another version would change the features.
    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
    backend = EspeakBackend(voice, language_switch="remove-flags")
    # phonemizer loads a temporary copy of the library, which it removes only on a normal exit.
    scratch = Path(backend._espeak._espeak._tempdir)
    with contextlib.suppress(OSError):  # Windows keeps a loaded library's file.
        (scratch / backend._espeak.library_path.name).unlink()
        scratch.rmdir()

    def say(text: str) -> str:
        return "".join(backend.phonemize([text], strip=True))

    def convert(word: str) -> str:
        if word in _ONE_LETTER_WORDS.get(voice, {}):
            return _ONE_LETTER_WORDS[voice][word]
        if voice == "cs" and _NO_VOWEL.fullmatch(word):  # Ordinary words in Czech, as vlk is.
            return say(f"{word}a").removesuffix("a")
        if _ROMAN_NUMBER.fullmatch(word.upper()):  # It would say "Roman two".
            return say(word).rpartition(" ")[2]
        return say(_JOINS.sub("-", word))

    return convert
