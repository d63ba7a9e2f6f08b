"""What is in a text but is not read: invisible characters and footnote marks."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from predictor.text.lines import LINE_GAP
from predictor.text.spelling import INVISIBLE

LINE_BREAK = rf"{LINE_GAP}(?=\S)"

_TERMINAL_COLOUR = r"\x1b\[[\d;]{0,30}m"
UNSEEN = regex.compile(rf"\xad{LINE_BREAK}|{_TERMINAL_COLOUR}|{INVISIBLE}", regex.V1)

_CLOSE = r"[.,;:!?…)\"'”’»。，；：！？」』）।]"
_NUMBERED = r"[\[［]\^?\d{1,3}(?:[,;–-] ?\d{1,3}){0,30}[\]］]"
_WORDED = r"\[[^\[\]\r\n]{1,40}\](?![\p{L}--\p{Han}])"
_RAISED = "[⁰¹²³⁴-⁹]"
FOOTNOTE = regex.compile(
    r"(?=[\[［†‡*⁰¹²³⁴-⁹0-9])(?:"
    # [12], [3, 4] and [5]–[7], wherever they stand.
    rf"{_NUMBERED}(?:[,–-] ?{_NUMBERED}|{_WORDED}){{0,30}}"
    # [a] and [citation needed], set close to what they follow. [sic] and [he] stand apart.
    rf"""|(?<=[^\s\]\p{{Ps}}"'“«]|\S["'“«])(?:{_WORDED}){{1,30}}"""
    # Raised numbers, but not those of m² and 10³.
    rf"|(?<=[\p{{L}}\p{{M}}]{{3}}|\p{{Han}}|\S{_CLOSE}){_RAISED}{{1,3}}(?:[,˒]{_RAISED}{{1,3}}){{0,30}}"
    rf"|(?<=[\p{{L}}\p{{N}}]{_CLOSE}?)[†‡]{{1,3}}|(?<=\p{{L}}[.,;:!?])(?<!\*\S{{0,40}})\*{{1,3}}(?!\S)"
    # A number that has lost its raising, as one copied from a PDF has, between two sentences.
    r"|(?<=\p{Ll}{4}[.!?][\"”’»]?)\d{1,3}(?=\s++\p{Lu}|\s*+\Z)"
    r")",
    regex.V1,
)


class Remainder(NamedTuple):
    """A text less some of its characters."""

    text: str
    origin: Sequence[int]
    """The former offset of each character, and of the end."""


def without(hidden: regex.Pattern[str], text: str) -> Remainder:
    origin: list[int] = []
    position = 0
    for match in hidden.finditer(text):
        origin.extend(range(position, match.start()))
        position = match.end()
    if not position:
        return Remainder(text, range(len(text) + 1))
    origin.extend(range(position, len(text) + 1))
    return Remainder(hidden.sub("", text), origin)
