"""Where a table starts among a file's first rows, and whether it has a header."""

from collections.abc import Callable, Sequence
from statistics import median_high
from typing import NamedTuple

from predictor.tables.cells import parse_number
from predictor.tables.columns.roles import hints_at_text, names_text
from predictor.tables.columns.sample import columns_of, is_sentence, word_count

IsKnown = Callable[[str], bool]
"""Whether a cell is a column name that is expected."""

TOP_ROWS = 100
"""How many rows that hold something are looked at."""
_TITLE_ROWS = 60
_BODY_ROWS, _BODY_COLUMNS = 20, 30


class Start(NamedTuple):
    """A table's first row."""

    row: int
    is_header: bool
    known: int = 0
    """How many of its names are expected."""
    is_clear: bool = True


def find_header(rows: Sequence[list[str]], is_known: IsKnown) -> Start:
    """The start of the table in some rows, none of them empty."""
    knowns = [sum(is_known(cell) for cell in row if cell) for row in rows[:_TITLE_ROWS]]
    return _by_names(rows, knowns) or _by_content(rows, knowns)


def _by_names(rows: Sequence[list[str]], knowns: Sequence[int]) -> Start | None:
    """The row that is mostly known names, or that names the text of a table's one column."""
    if max(map(len, rows)) == 1:
        for n, (cell,) in enumerate(rows[:4]):
            if names_text(cell) and all(word_count(title) > 1 for (title,) in rows[:n]):
                return Start(n, True, 1)
    named = [n for n, known in enumerate(knowns) if known >= max(2, _filled(rows[n]) / 2)]
    named = [n for n in named if not any(map(_is_value, rows[n]))]
    best = max(named, key=knowns.__getitem__, default=None)
    return None if best is None else Start(best, True, knowns[best])


def _by_content(rows: Sequence[list[str]], knowns: Sequence[int]) -> Start:
    """The best of the rows above the data that are unlike the cells below them."""
    usual = median_high(map(_filled, rows[len(rows) // 2 :]))
    headers = []
    for n, known in enumerate(knowns):
        likeness = _likeness(rows[n], rows[n + 1 :])
        if _filled(rows[n]) < max(usual / 2, min(usual, 2)):
            if known or likeness <= 1 or len(rows[n]) == 1:
                continue  # It is a title.
        elif likeness < min(known, 2):
            headers.append(n)
            continue
        if not headers:
            return Start(n, False, is_clear=likeness > 0)
        break
    if not headers:
        return Start(0, False, is_clear=False)
    # Among rows with as many known names the first is the header, and without any the last.
    best = max(
        headers, key=lambda n: (_filled(rows[n]) >= 0.75 * usual, knowns[n], -n if knowns[n] else n)
    )
    return Start(best, True, knowns[best])


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    return parse_number(cell) is not None or (is_sentence(cell) and word_count(cell) > 2)


def _likeness(row: list[str], below: Sequence[list[str]]) -> int:
    """How much a row is like the rows below it. It is negative for a row of names or a title."""
    body = [other[:_BODY_COLUMNS] for other in below[:_BODY_ROWS] if other != row]
    if not body:
        return 2 * any(map(is_sentence, row[:_BODY_COLUMNS]))
    votes = 0
    for cell, column in zip(map(str.strip, row), columns_of(body), strict=False):
        if not cell or not column.filled:
            continue
        if column.is_numeric:
            votes += -1 if parse_number(cell) is None else 1
        elif is_sentence(cell) and (column.has_sentences or column.is_prose):
            votes += 2
        elif column.has_sentences or column.is_prose:
            words = word_count(cell)
            if words == 1 or (hints_at_text(cell) and words < 5) or words < column.mean_words / 3:
                votes -= 1
            elif not column.has_sentences:
                votes += 1
        else:
            votes += cell in column.filled
    return votes
