"""Files that are no tables: a text for each line or paragraph, and Linger's items."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, groupby, islice, pairwise

import regex

from predictor.errors import InputError
from predictor.tables.cells import ends_sentence
from predictor.tables.choices import Decision
from predictor.tables.limits import MAX_CELL_CHARACTERS, TOO_LONG
from predictor.tables.table import Row

LINGER_COLUMNS = ["experiment", "item", "condition", "sentence", "questions"]

_SAMPLE_LINES = 200
_LINGER_ITEM = regex.compile(r"#\s+(\S+)\s+(\d+)\s+(\S+)\s*")
_LINGER_QUESTION = ("? ", "! ")
_STOP_INSIDE = regex.compile(r"\p{L}{3}[.!?]\s+\p{L}|[。！？।].")
_WRAPPED_CHARACTERS = 50
_BULLETS = "•◦▪‣*-–#"


def plain_format(
    lines: Callable[[], Iterator[str]], chosen: str, is_prose: bool
) -> tuple[str, Decision] | None:
    """The format of a file that is no table, or None if it is one."""
    top = [line.strip() for line in islice(dropwhile(str.isspace, lines()), _SAMPLE_LINES)]
    while top and not top[-1]:
        top.pop()
    if not chosen and _is_linger(top):
        said = "Linger's items, whose questions are not scored"
        return "linger", Decision("Format", said, "texts")
    if not (chosen or is_prose):
        return None
    if (chosen or ("lines" if _is_list(top) else "paragraphs")) == "lines":
        said = "one for each line; `paragraphs` would join lines up to a blank one"
        return "lines", Decision("Plain text", said, "texts")
    said = "blank lines part the texts; `lines` would give a text for each line"
    return "paragraphs", Decision("Plain text", said, "texts")


def _is_linger(lines: Sequence[str]) -> bool:
    marked = [line for line in lines if line.startswith("#")]
    has_questions = any(line.startswith(_LINGER_QUESTION) for line in lines)
    items = list(filter(None, map(_LINGER_ITEM.fullmatch, marked)))
    # A Markdown heading such as "# Chapter 1 Arrival" has the same shape, but no second condition.
    repeats = len({item.groups()[:2] for item in items}) < len(items)
    return bool(items) and len(items) == len(marked) and (has_questions or repeats)


def _is_list(lines: Sequence[str]) -> bool:
    """Whether lines are texts of their own, and not a wrapped paragraph, a verse or a document."""
    if not all(lines):
        return False
    stops, bullets = list(map(ends_sentence, lines)), [line[0] in _BULLETS for line in lines]
    has_heading = any(stops) and not stops[0] and 2 * sum(stops) >= len(lines)
    if has_heading or (any(bullets) and not all(bullets) and not all(stops)):
        return False
    open_ends = [(line, after) for line, after in pairwise(lines) if not ends_sentence(line)]
    has_capitals = any(line[0].isupper() for line in lines)
    return not any(
        (after[0].islower() and has_capitals)
        or line[-1] in ",;-，、"
        or (len(line) >= _WRAPPED_CHARACTERS and ends_sentence(lines[-1]))
        or (_STOP_INSIDE.search(line) and not after[0].isupper())
        for line, after in open_ends
    )


def plain_rows(lines: Iterable[str], name: str, plain: str) -> Iterator[Row]:
    if plain == "linger":
        return _linger_items(lines)
    return _texts(lines, name, plain == "lines")


def _texts(lines: Iterable[str], name: str, by_line: bool) -> Iterator[Row]:
    numbered = enumerate(lines, 1)
    for _, group in groupby(numbered, lambda item: item[0] if by_line else item[1].isspace()):
        first, text = next(group)
        for _, line in group:  # noqa: B031
            text += line
            if len(text) > MAX_CELL_CHARACTERS:
                break
        if len(text) > MAX_CELL_CHARACTERS:
            raise InputError(f"{name}, line {first}: {TOO_LONG} Part it with blank lines.")
        if text.strip():
            yield first, [text.strip()]


def _linger_items(lines: Iterable[str]) -> Iterator[Row]:
    """A row for each `# experiment item condition` line, with the lines that follow it."""
    start, names = 1, ["", "", ""]
    text: list[str] = []
    questions: list[str] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if item := _LINGER_ITEM.fullmatch(line):
            if text or questions or any(names):
                yield start, [*names, " ".join(text), " ".join(questions)]
            start, names, text, questions = number, list(item.groups()), [], []
        elif line:
            (questions if line.startswith(_LINGER_QUESTION) else text).append(line)
    yield start, [*names, " ".join(text), " ".join(questions)]
