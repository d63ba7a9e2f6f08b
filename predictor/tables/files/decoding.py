"""A text file's encoding, and its lines."""

import io
import re
from collections.abc import Iterator
from functools import partial

import chardet

from predictor.errors import InputError
from predictor.tables.choices import Decision, Question, UnclearError
from predictor.tables.files.sources import Source, open_source

ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 "
    "cp1256 mac-roman gb18030 big5hkscs cp949"
).split()
"""The encodings that are detected. Any other can be named."""

_WESTERN = "cp1252"
_CLOSE = 0.75
"""The share of the best confidence from which Excel's usual code page is as likely."""
_LINE_CHARACTERS = 4_000_000
_ACCENTED = re.compile(rb"[A-Za-z]{0,12}[\x80-\xff][A-Za-z\x80-\xff]{0,19}")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")


def detect_encoding(source: Source, name: str) -> tuple[str, Decision]:
    """The encoding of a whole file. Raises UnclearError if another is as likely."""
    with open_source(source) as file:
        data = file.read()
    best, *others = chardet.detect_all(
        data, True, max_bytes=len(data) + 1, compat_names=False, include_encodings=ENCODINGS
    )
    if (encoding := best["encoding"]) is None:
        raise InputError(f"{name} is not text or a workbook. Save it as CSV or XLSX.")
    if encoding.startswith("utf") or not (high := _HIGH_BYTE.search(data)):
        return encoding, Decision("Encoding", encoding, "encoding")
    _refuse_damaged_utf8(data, name)
    rival = next((it["confidence"] for it in others if it["encoding"] == _WESTERN), 0)
    accented = _ACCENTED.findall(data, max(high.start() - 12, 0), high.start() + 100_000)
    for word in accented if rival > _CLOSE * best["confidence"] else ():
        if len(spellings := [*{word.decode(it, "replace"): 0 for it in (_WESTERN, encoding)}]) > 1:
            text = f"The encoding of {name} is unclear: it has {' or '.join(map(repr, spellings))}."
            raise UnclearError(Question(text, "encoding", [_WESTERN, encoding]))
    example = accented[0].decode(encoding, "ignore")
    return encoding, Decision("Encoding", f"{encoding}, a guess that reads {example!r}", "encoding")


def _refuse_damaged_utf8(data: bytes, name: str) -> None:
    """Refuse a file that only its few bad bytes keep from being UTF-8, as any code page fits it."""
    text = data.decode(errors="ignore")
    if len(text) - len(text.encode("ascii", "ignore")) >= len(data) - len(text.encode()):
        try:
            data.decode()
        except UnicodeDecodeError as error:
            line = len(data[: error.start + 1].splitlines())
            raise _bad_byte(name, line, "utf-8") from error


def lines_of(source: Source, name: str, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(open_source(source), encoding, "surrogateescape", newline="") as file:
        number = 0
        try:
            for number, line in enumerate(iter(partial(file.readline, _LINE_CHARACTERS), ""), 1):
                if len(line) == _LINE_CHARACTERS:
                    raise InputError(f"{name}, line {number}: the line is too long.")
                line.encode()
                yield line if number > 1 else line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise _bad_byte(name, max(number, 1), encoding) from error


def _bad_byte(name: str, line: int, encoding: str) -> UnclearError:
    text = (
        f"{name}, line {line}: the text is not {encoding} like the rest of the file. "
        "Mend that line, unless the whole file is in another encoding."
    )
    return UnclearError(Question(text, "encoding"))
