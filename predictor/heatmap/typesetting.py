"""Words set in lines without a browser. Widths are estimated, as no font is at hand."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from predictor.heatmap.markup import Word
from predictor.languages import LANGUAGES

_SPACE_EMS, _UNSPACED_EMS = 0.42, 0.25
_WIDTHS_EMS = {
    **dict.fromkeys("ijlıί.,:;'’‘|!ויןال", 0.3),
    **dict.fromkeys('frtI()[]-/"“”•ιזנג ', 0.4),
    **dict.fromkeys("mwæœжшщюмфыω%@", 0.82),
    **dict.fromkeys("MWÆŒЖШЩЮ—…", 1.0),
}
_GRAPHEME = regex.compile(r"\X")
_UNSPACED = re.compile(r"\S+")
_NEWLINE = re.compile(r"\r\n|[\r\n\u2028\u2029]")


class Box(NamedTuple):
    """A word, or the part of an overlong one that fits a line. Lengths are in ems."""

    word: Word
    text: str
    direction: str
    width: float
    gap: float
    """The space before it in reading order."""


def set_lines(
    text: str, words: Sequence[Word], direction: str, line_ems: float
) -> Iterator[list[tuple[float, Box]]]:
    """Each line's boxes with their left edges. The text's own line breaks are kept."""
    line: list[Box] = []
    shown = list(_with_markers(text, words))
    used, position, of_line = 0.0, shown[0]["start"], direction
    for word in shown:
        between, position = text[position : word["start"]], word["end"]
        breaks = min(len(_NEWLINE.findall(between)), 2)
        gap = _SPACE_EMS if between else _UNSPACED_EMS
        for part, width in _parts(word["text"], line_ems):
            if line and (breaks or used + gap + width > line_ems):
                yield _placed(line, of_line, line_ems)
                yield from [[]] * (breaks - 1)
                line, used = [], 0
            used, breaks = used + width + gap * bool(line), 0
            line.append(Box(word, part, _direction(part), width, gap * bool(line)))
            of_line = LANGUAGES[code].direction if (code := word.get("language")) else of_line
    yield _placed(line, of_line, line_ems)


def _with_markers(text: str, words: Sequence[Word]) -> Iterator[Word]:
    """The words, and as words without numbers what stands between them, such as bullets."""
    position = 0
    for word in [*words, {"start": len(text)}]:
        for marker in _UNSPACED.finditer(text, position, word["start"]):
            yield {"text": marker[0], "start": marker.start(), "end": marker.end()}
        if "end" in word:
            yield word
            position = word["end"]


def _parts(word: str, line_ems: float) -> Iterator[tuple[str, float]]:
    """The word with its width, in several parts if it is wider than a line."""
    part, width = "", 0.0
    for grapheme in _GRAPHEME.findall(_NEWLINE.sub("", word)):
        its_width = min(sum(map(_width, grapheme)), 1.5)
        if width + its_width > line_ems:
            yield part, width
            part, width = "", 0
        part, width = part + grapheme, width + its_width
    if width:
        yield part, width


def _width(character: str) -> float:
    kind = unicodedata.category(character)
    if kind in ("Mn", "Me", "Cf", "Cc", "Cs") or "\u1160" <= character <= "\u11ff":
        return 0  # Among them the vowels and finals of decomposed Hangul.
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return _WIDTHS_EMS.get(character, {"Lu": 0.7, "Mc": 0.27}.get(kind, 0.55))


def _direction(word: str) -> str:
    """The direction of the word's first letter, or nothing for digits and signs."""
    directions = {"L": "ltr", "R": "rtl", "AL": "rtl"}
    return next(filter(None, (directions.get(unicodedata.bidirectional(c)) for c in word)), "")


def _placed(line: list[Box], direction: str, line_ems: float) -> list[tuple[float, Box]]:
    """A line's boxes with their left edges. A run in the other direction keeps its own order."""
    following, directed = direction, []
    for number, box in reversed(list(enumerate(line))):
        before = next((b.direction for b in line[number::-1] if b.direction), direction)
        following = box.direction or following
        directed.append(box._replace(direction=before if before == following else direction))
    placed, done = [], 0.0
    for its_direction, group in groupby(reversed(directed), lambda box: box.direction):
        run = list(group)
        for box, slot in zip(run if its_direction == direction else run[::-1], run, strict=True):
            start, done = done + slot.gap, done + slot.gap + box.width
            placed.append((start if direction == "ltr" else line_ems - done, box))
    return placed
