"""What a text's line breaks mean: a new paragraph, heading or list item, or only a wrapped line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from predictor.languages import Language
from predictor.runtime.supervision import interruptible
from predictor.text.chinese import breaks_word
from predictor.text.frequency import is_function_word, opens_sentence

_SPACE = r"[^\S\r\n\u2029]"
_NEWLINE = r"(?>\r\n|[\r\n])"
LINE_GAP = rf"{_SPACE}*+{_NEWLINE}{_SPACE}*+"
"""A pattern for one line break, with the spaces around it."""
BLANK_LINE = regex.compile(rf"{_NEWLINE}{_SPACE}*+{_NEWLINE}|\u2029")
LINE = regex.compile(r"\S(?:[^\r\n\u2029]*\S)?")
FULL_STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…][\s\p{Pe}\p{Pi}\p{Pf}\"']{0,6}\Z")
"""The end of a line that closes with a full stop or its like. It is matched from the end."""

_MARKER = regex.compile(
    r"(?:(?P<bullet>[•◦▪▫‣⁃●○■□◆◇►▶▸➢➤➔→✓✔☐☑★①-⒛\uf0a7\uf0b7]|o(?=\t))\s*"
    r"|(?P<sign>[-–*+>·∙]|#{1,6})\s+(?:\[[ xX]\]\s+)?"
    r"|(?P<number>\d{1,3}|[一二三四五六七八九十]{1,3})(?P<style>[、．）]|\.(?=\p{Han}))(?!\d)\s*"
    r"|(?P<style>[(（])(?P<number>\d{1,3}[a-z]?|\p{L}|[ivxIVX]{2,5})(?:\)\s+|）\s*)"
    r"|(?P<number>\d{1,3}[a-z]?|\p{L}|[ivxIVX]{2,5})(?P<style>[.)])\s+"
    r"|(?P<section>\d{1,2}(?:\.\d{1,2}){1,4})\.?\s+(?=\p{Lu}\p{Ll}|\p{Lo})"
    r")(?=\S)"
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_RULE = regex.compile(r"(?:[-–—―_=*~#·•] ?){3,}")
_APART = regex.compile(rf"{BLANK_LINE.pattern}|\S")
"""What parts two lines for good: a blank line, or a rule across the page."""
_ASIDE = regex.compile(r"[\p{Pd}(\"«„“]\s?\p{Ll}")
_GOES_ON = regex.compile(r"[,;،，、；\p{Pd}\p{Ps}&+/]")
_FIRST_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}]{1,40}")
_LAST_WORD = regex.compile(r"(?r)(?P<alone>^|\p{Sentence_Terminal}\s+)?(?P<word>\S{1,40})\Z")

_NEARBY_LINES = 4
_FULL = 0.8
"""The share of the longest line nearby that a wrapped line fills, allowing for narrow letters."""
_NARROWEST, _WIDEST = 35, 100
"""The range of line widths at which a text is taken to be wrapped, without other signs of it."""


class _Line(NamedTuple):
    start: int
    text: str
    after_blank: bool
    marker: regex.Match[str] | None
    """What may be its bullet or number."""

    @property
    def first_word(self) -> str:
        word = _FIRST_WORD.match(self.text)
        return word[0] if word else ""

    @property
    def stops(self) -> bool:
        return bool(FULL_STOP.match(self.text))

    @property
    def in_lower_case(self) -> bool:
        return self.text[0].islower() and self.first_word.islower()

    def is_title(self, language: Language) -> bool:
        """Whether it is In Title Case, or in capitals."""
        words = self.text.split() if len(self.text) < _WIDEST else []
        main = [word for word in words if not is_function_word(word, language.code)]
        return len(main) > 2 and all(word[0].isupper() for word in main) and language.code != "de"

    def is_unfinished(self, language: Language) -> bool:
        """Whether it ends on a word such as `the` or `of`."""
        last = _LAST_WORD.match(self.text)
        return bool(last and is_function_word(last["word"], language.code))


def find_blocks(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The offsets of each paragraph, heading and list item, without its bullet or number."""
    lines, end = [], 0
    for line in interruptible(LINE.finditer(text)):
        if _RULE.fullmatch(line[0]):
            continue
        blank = bool(end and _APART.search(text, end, line.start()))
        lines.append(_Line(line.start(), line[0], blank, _MARKER.match(line[0])))
        end = line.end()

    start, end, in_list = 0, 0, False
    for number, here in enumerate(interruptible(lines)):
        marker = here.marker if _is_item(lines, number, in_list, language) else None
        if marker or not number or _opens_block(lines, number, in_list, language):
            if number:
                yield start, end
            start, in_list = here.start + (marker.end() if marker else 0), bool(marker)
        end = here.start + len(here.text)
    if lines:
        yield start, end


def _is_item(lines: Sequence[_Line], number: int, in_list: bool, language: Language) -> bool:
    """Whether a line starts with a marker, and not with a dash, an ordinal or an initial."""
    line, marker = lines[number], lines[number].marker
    if not marker or marker["bullet"]:
        return bool(marker)
    above = lines[number - 1]
    fresh = not number or line.after_blank or above.stops or above.text[-1] in ":："
    if marker["section"]:
        return fresh and not line.stops and len(line.text) < _WIDEST
    nearby = lines[max(number - 25, 0) : number + 25]
    if any(_in_one_list(marker, other.marker) for other in nearby if other is not line):
        return fresh or in_list or not _is_wrapped(lines, number, language, marker["sign"] == "–")
    if marker["style"] != ".":
        return fresh or (in_list and not marker["sign"])
    if not marker["number"].isdigit() or (
        number and not line.after_blank and marker["number"] != "1"
    ):
        return False
    rest = line.text[marker.end() :]
    is_ordinal = language.dotted_ordinals and not opens_sentence(rest.split()[0], language.code)
    return fresh and not (is_ordinal and (line.stops or len(rest.split()) > 1))


def _in_one_list(one: regex.Match[str], other: regex.Match[str] | None) -> bool:
    if not other or (one["sign"], one["style"]) != (other["sign"], other["style"]):
        return False
    return bool(one["sign"]) or any(
        abs(a - b) == 1 for a in _values(one["number"]) for b in _values(other["number"] or "")
    )


def _values(number: str) -> Iterator[int]:
    """The places in a list that a number may stand for. Each way of counting has its own range."""
    if number.isdecimal():
        yield int(number)
    elif len(number) == 1:
        yield 2000 + ord(number)
    if number.lower() in _ROMAN:
        yield -10 - _ROMAN.index(number.lower())


def _is_wrapped(lines: Sequence[_Line], number: int, language: Language, doubt: bool) -> bool:
    """Whether what looks like a marker only goes on from the line above, as in `on the ⏎ 3rd`."""
    is_full = _is_full(lines, number, _NARROWEST)
    return is_full and (doubt or lines[number - 1].is_unfinished(language))


def _opens_block(lines: Sequence[_Line], number: int, in_list: bool, language: Language) -> bool:
    """Whether the break before a line ends a sentence that no full stop does."""
    above, line = lines[number - 1], lines[number]
    if line.in_lower_case or _ASIDE.match(line.text):
        return False
    if line.after_blank:
        return True
    last = _LAST_WORD.match(above.text)
    if above.stops or not last or _GOES_ON.match(above.text[-1]):
        return False
    if language.segmenter == "jieba" and breaks_word(above.text, line.text):
        return False
    unfinished = above.is_unfinished(language)
    if unfinished and last["alone"] is not None:
        return False
    first = max(number - _NEARBY_LINES, 1)
    wrapped = any(
        not it.marker
        and (it.in_lower_case or (n != number and lines[n - 1].is_unfinished(language)))
        and not lines[n - 1].stops
        for n, it in enumerate(lines[first : number + _NEARBY_LINES], first)
    )
    if wrapped and _is_full(lines, number, 0):
        return False
    if opens_sentence(line.first_word, language.code):
        return True
    if not unfinished and (in_list or above.is_title(language)):
        return True
    return not unfinished and not _is_full(lines, number, _NARROWEST * line.text[0].isupper())


def _is_full(lines: Sequence[_Line], number: int, narrowest: int) -> bool:
    """Whether the line above had no room for this one's first word."""
    nearby = lines[max(number - _NEARBY_LINES, 0) : number + _NEARBY_LINES]
    width = min(max(narrowest, *(len(line.text) for line in nearby)), _WIDEST)
    return len(lines[number - 1].text) + 1 + len(lines[number].first_word) > _FULL * width
