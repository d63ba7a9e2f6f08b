"""Finds words as a reader sees them, with their offsets in the text as typed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from predictor.languages import Language
from predictor.runtime.supervision import interruptible
from predictor.text.chinese import chinese_words, segmented_by_user
from predictor.text.frequency import frequency_list
from predictor.text.hidden import FOOTNOTE, LINE_BREAK, UNSEEN, Remainder, without
from predictor.text.lines import LINE_GAP, find_blocks
from predictor.text.spelling import ADDRESS, core, normal_form

Span = tuple[int, int]

_BREAK_IN_CHINESE = regex.compile(rf"(?<=[\p{{Han}}\u3001-\u303f\uff01-\uff65]){LINE_BREAK}")
_TOKEN = regex.compile(r"\S+")
_MAY_PART = regex.compile(r"[—―–…]|--|\.\.")
# A dash or an ellipsis parts two words even without spaces, and stays with the first. An en dash
# between numbers is a range, and parts nothing.
_PARTING = regex.compile(
    r"(?<=[\p{L}\p{M}\p{N}][^\s\p{L}\p{N}]{0,4})"
    r"(?:(?:[—―…]|--|\.\.)[—―….-]{0,5}+(?=[\p{Ps}\p{Pi}\"'„¿¡]{0,2}\p{L})"
    r"|(?<=\D)(?:[—―…]|--|\.\.\.)(?=\p{N})|(?<=\D)–(?=\p{L}))"
)
_PUNCTUATION = regex.compile(r"[[\p{P}´`|¦]--[&§#@%‰]]+", regex.V1)
_OPENING = regex.compile(r"[\p{Ps}«‹¿¡]")
_UNIT = regex.compile(r"[%‰٪°\p{Sc}]\p{P}*")
_CURRENCY = regex.compile(r"\p{P}*\p{Sc}")
_THOUSANDS = regex.compile(r"(?:^|[^\p{L}\p{N}.,:/])[1-9]\d{0,2}(?: \d{3}){1,6}(?!\d|-\p{L})")
_GROUP_GAP = regex.compile(rf"\p{{Zs}}|{LINE_GAP}")
_IS_LINE_BREAK = regex.compile(LINE_GAP)
_HYPHENATED = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])-")
_LAST_LETTER = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]")
# After one of these, a hyphen is suspended ("pre- and post-war") and joins nothing.
_CONJUNCTIONS = frozenset("and or und oder en og och eller ja tai või és".split())


class Word(NamedTuple):
    start: int
    end: int
    form: str
    opens_block: bool
    """Whether it is the first of a paragraph, a heading or a list item."""


def find_words(text: str, language: Language) -> list[Word]:
    """The words of a text in one language. Markers and rules of punctuation are in none."""
    seen = without(UNSEEN, text)
    read = without(FOOTNOTE, seen.text)
    unspaced = language.segmenter == "jieba" and not segmented_by_user(read.text)
    words = [
        word
        for start, end in find_blocks(read.text, language)
        for word in _block_words(read.text, start, end, language, unspaced)
    ]
    if len(read.text) < len(seen.text):
        words = [_beside_footnotes(word, read) for word in interruptible(words)]
    return _moved(words, seen) if len(seen.text) < len(text) else words


def count_words(text: str, may_be_chinese: bool) -> int:
    """The number of words, for limits: never fewer than `find_words` finds, and usually as many."""
    if not may_be_chinese and text.isprintable() and not _MAY_PART.search(text):
        return len(text.split())
    read = without(FOOTNOTE, without(UNSEEN, text).text).text
    count = sum(1 for _ in _tokens(read, unspaced=False))
    if may_be_chinese:
        # Where a line ends a block, its break parts words. Elsewhere it does not.
        joined = without(_BREAK_IN_CHINESE, read).text
        for way in {read, joined}:
            count = max(count, sum(1 for _ in interruptible(_tokens(way, unspaced=True))))
    return count


def _block_words(text: str, start: int, end: int, language: Language, unspaced: bool) -> list[Word]:
    block = Remainder(text[start:end], range(start, end + 1))
    if unspaced:
        joined = without(_BREAK_IN_CHINESE, block.text)
        block = Remainder(joined.text, [start + offset for offset in joined.origin])
    shown, origin = block
    words: list[Word] = []
    previous_end = 0
    for first, stop in _with_signs(shown, interruptible(_tokens(shown, unspaced))):
        form = normal_form(shown[first:stop], language)
        if not form:
            continue
        gap, previous_end = shown[previous_end:first], stop
        broken = words and gap != " " and _IS_LINE_BREAK.fullmatch(gap)
        if broken and (whole := _across_lines(words[-1].form, form, language)):
            words[-1] = words[-1]._replace(end=origin[stop - 1] + 1, form=whole)
        else:
            words.append(Word(origin[first], origin[stop - 1] + 1, form, not words))
    return words


def _tokens(text: str, unspaced: bool) -> Iterator[Span]:
    """The runs between spaces, cut at dashes and ellipses, and in Chinese between its words."""
    spans: Iterator[Span] = (token.span() for token in _TOKEN.finditer(text))
    if _MAY_PART.search(text):
        spans = (part for span in spans for part in _parted(text, *span))
    return (part for span in spans for part in chinese_words(text, *span)) if unspaced else spans


def _parted(text: str, start: int, end: int) -> Iterator[Span]:
    token, first = text[start:end], start
    if _MAY_PART.search(token) and not ADDRESS.match(token[:100]):
        for parting in _PARTING.finditer(token):
            yield first, (first := start + parting.end())
    yield first, end


def _with_signs(text: str, tokens: Iterable[Span]) -> list[Span]:
    """The tokens, with punctuation joined to its word, and a number to its groups and its sign."""
    spans: list[Span] = []
    waiting: int | None = None  # The start of punctuation that belongs to the next word.
    quoted = False
    for start, end in tokens:
        token = text[start:end]
        if token.isalpha():
            pass
        elif _PUNCTUATION.fullmatch(token):
            opens = _OPENING.match(token) or (token == '"' and not quoted)
            quoted ^= token.count('"') % 2 == 1
            if waiting is None and spans and not opens and not _on_new_line(text, spans[-1], start):
                spans[-1] = spans[-1][0], end
            elif waiting is None:
                waiting = start
            last_end = end
            continue
        else:
            quoted ^= token.count('"') % 2 == 1
            if spans and waiting is None and _goes_on(text, spans[-1], start, token):
                spans[-1] = spans[-1][0], end
                continue
        spans.append((start if waiting is None else waiting, end))
        waiting = None
    if waiting is not None and spans:
        spans[-1] = spans[-1][0], last_end
    return spans


def _on_new_line(text: str, previous: Span, start: int) -> bool:
    """Whether a dash opens a line of dialogue."""
    gap = text[previous[1] : start]
    is_dash = text[start] in "—―–" and not text[start + 2 : start + 3].islower()
    return is_dash and "\n" in gap and not text[previous[1] - 1].isalnum()


def _goes_on(text: str, previous: Span, start: int, token: str) -> bool:
    """Whether a token is more of the number before it, or that number's sign or the reverse."""
    first, end = previous
    if not (token[0].isdigit() or text[end - 1].isdigit()) or end - first > 40:
        return False
    before = text[first:end]
    if not _GROUP_GAP.fullmatch(text, end, start):
        return False
    if not token[0].isdigit():
        return bool(_UNIT.fullmatch(token))
    written = " ".join(before.split())
    groups = _THOUSANDS.finditer(f"{written} {token[:10]}")
    return bool(_CURRENCY.fullmatch(before)) or any(it.end() > len(written) for it in groups)


def _across_lines(first: str, second: str, language: Language) -> str | None:
    """The word that a line break parted at a hyphen, or None if these are two words."""
    if len(first) > 100 or not _HYPHENATED.match(first, len(first) - 1) or not second[0].isalnum():
        return None
    joined = first[:-1] + second
    if second[0].islower() and frequency_list(language.code).listed([core(joined)]).any():
        return joined
    return None if second in _CONJUNCTIONS else first + second


def _beside_footnotes(word: Word, read: Remainder) -> Word:
    """The word at its place among the footnote marks. It ends at a mark before its punctuation."""
    start, end, origin = word.start, word.end, read.origin
    if origin[end - 1] - origin[start] >= end - start:
        letter = _LAST_LETTER.search(read.text, start, end)
        after = range(letter.end() if letter else end, end)
        end = next((n for n in after if origin[n] - origin[n - 1] > 1), end)
        end = start + len(read.text[start:end].rstrip())
    return word._replace(start=origin[start], end=origin[end - 1] + 1)


def _moved(words: list[Word], seen: Remainder) -> list[Word]:
    """The words at their offsets as typed. Each takes in the invisible characters after it."""
    return [
        word._replace(start=seen.origin[word.start], end=seen.origin[word.end]) for word in words
    ]
