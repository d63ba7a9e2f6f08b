"""Transcribes words into the International Phonetic Alphabet."""

import contextlib
import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from unittest import mock

import regex

from predictor.languages import LANGUAGES, Language
from predictor.text.spelling import core

_MAX_LETTERS = 80
_JOINS = re.compile(r"[-/ ]+")
_NOT_IPA = regex.compile(r"[^\p{Latin}\p{Lm}\u0300-\u036fβθχ]")

# eSpeak keeps global state and is silently wrong when two threads use it.
_lock = threading.Lock()


def transcribe(word: str, language: Language) -> str | None:
    """The word in IPA, or None if it has digits or foreign letters, which would be misread."""
    word = core(word)
    if len(word) > _MAX_LETTERS or not _native(language.script).fullmatch(word):
        return None
    if language.code == "tr":
        word = word.replace("I", "ı").replace("İ", "i")
    with _lock:
        convert = _transcriber(language.code)
        parts = [convert(part) for part in _JOINS.split(word.lower())]
    return unicodedata.normalize("NFC", _NOT_IPA.sub("", "".join(parts))) or None


@cache
def _native(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"""[[\p{{{script}}}&&\p{{L}}]\p{{M}}'"/ \-]+""", regex.V1)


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
    return convert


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
    return lambda word: "".join(backend.phonemize([word], strip=True))
