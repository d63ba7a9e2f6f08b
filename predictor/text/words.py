"""Finds words as a reader sees them, with their offsets in the text as typed."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
import rjieba

from predictor.languages import Language
from predictor.runtime.supervision import interruptible
from predictor.text.frequency import frequency_list
from predictor.text.spelling import INVISIBLE, core, normal_form

_SPACE = r"[^\S\r\n\u2029]"
_NEWLINE = r"(?>\r\n|[\r\n])"
_LINE_BREAK = rf"{_SPACE}*+{_NEWLINE}{_SPACE}*+(?=\S)"
_CJK = r"[\p{Han}\u3001-\u303f\uff01-\uff65]"

_HIDDEN = regex.compile(rf"\xad{_LINE_BREAK}|{INVISIBLE}", regex.V1)
_HIDDEN_IN_CHINESE = regex.compile(rf"(?<={_CJK}){_LINE_BREAK}|{_HIDDEN.pattern}", regex.V1)
# An em dash parts two words even without spaces, and stays with the first.
_TOKEN = regex.compile(r"\S+?(?:(?=\p{L})(?<=[^\s—―][—―]{1,3})|(?!\S))")
_IS_LINE_BREAK = regex.compile(rf"{_SPACE}*+{_NEWLINE}{_SPACE}*+")
_BLANK_LINE = regex.compile(rf"{_NEWLINE}{_SPACE}*+{_NEWLINE}|\u2029")
_HYPHENATED = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])-")
_HAN_RUN = regex.compile(r"\p{Han}+")
_HAN_SPACE = regex.compile(rf"\p{{Han}}{_SPACE}++(?=\p{{Han}})")
_HAN_OR_NOT = regex.compile(
    r"(?P<han>\p{Han}+)"
    r"|[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{N}\p{M}!-~．]--\p{Han}]*"
    r"|(?P<opening>[\p{Ps}\p{Pi}]+)",
    regex.V1,
)
# After one of these, a hyphen is suspended ("pre- and post-war") and joins nothing.
_CONJUNCTIONS = frozenset("and or und oder en og och eller ja tai või és".split())


class Word(NamedTuple):
    start: int
    end: int
    form: str
    opens_paragraph: bool


def find_words(text: str, language: Language) -> list[Word]:
    unspaced = language.segmenter == "jieba" and not _segmented_by_user(_HIDDEN.sub("", text))
    shown, origin = _without(_HIDDEN_IN_CHINESE if unspaced else _HIDDEN, text)
    words: list[Word] = []
    previous_end = 0
    for start, end in interruptible(_spans(shown, unspaced)):
        form = normal_form(shown[start:end], language)
        if not form:
            continue
        gap, previous_end = shown[previous_end:start], end
        broken = words and gap != " " and _IS_LINE_BREAK.fullmatch(gap)
        if broken and (whole := _across_lines(words[-1].form, form, language)):
            words[-1] = words[-1]._replace(end=origin[end], form=whole)
        else:
            opens = gap != " " and bool(_BLANK_LINE.search(gap)) and not form[0].islower()
            words.append(Word(origin[start], origin[end], form, opens))
    return words


def count_words(text: str, may_be_chinese: bool) -> int:
    """The number of words, for limits: never fewer than `find_words` finds, and usually as many."""
    count = len(text.split())
    if text.isascii():
        return count
    if "—" in text or "―" in text:
        count = sum(1 for _ in _spans(_HIDDEN.sub("", text), unspaced=False))
    if may_be_chinese:
        spans = _spans(_HIDDEN_IN_CHINESE.sub("", text), unspaced=True)
        count = max(count, sum(1 for _ in interruptible(spans)))
    return count


def has_han(text: str) -> bool:
    return not text.isascii() and bool(_HAN_RUN.search(text))


def _spans(shown: str, unspaced: bool) -> Iterator[tuple[int, int]]:
    spans = (token.span() for token in _TOKEN.finditer(shown))
    return (part for span in spans for part in _chinese_words(shown, *span)) if unspaced else spans


def _without(hidden: regex.Pattern[str], text: str) -> tuple[str, Sequence[int]]:
    """The text less what is hidden, and the original offset of each position in it."""
    origin: list[int] = []
    position = 0
    for match in hidden.finditer(text):
        origin.extend(range(position, match.start()))
        position = match.end()
    if not position:
        return text, range(len(text) + 1)
    origin.extend(range(position, len(text) + 1))
    return hidden.sub("", text), origin


def _across_lines(first: str, second: str, language: Language) -> str | None:
    """The word that a line break parted at a hyphen, or None if these are two words."""
    if len(first) > 100 or not _HYPHENATED.match(first, len(first) - 1) or not second[0].isalnum():
        return None
    joined = first[:-1] + second
    if second[0].islower() and frequency_list(language.code).listed([core(joined)]).any():
        return joined
    return None if second in _CONJUNCTIONS else first + second


def _segmented_by_user(text: str) -> bool:
    """Whether spaces mark the words of a Chinese text, rather than the odd pause or name."""
    runs = _HAN_RUN.findall(text)
    spaces = len(_HAN_SPACE.findall(text))
    return 3 * spaces >= len(runs) > 0 and sum(map(len, runs)) <= 4 * len(runs)


def _chinese_words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a run without spaces into words, each with the punctuation that touches it."""
    has_word = False
    for part in _HAN_OR_NOT.finditer(text, start, end):
        if part["han"]:
            # PDFs often hold the Kangxi radical that looks like the character.
            han = "".join(unicodedata.normalize("NFKC", char)[0] for char in part[0])
            cuts = [part.start() + offset for _, offset, _ in rjieba.tokenize(han)]
        else:
            cuts = [part.start()]
        for cut in cuts:
            if has_word:
                yield start, cut
                start = cut
            has_word = not part["opening"]
    yield start, end
