"""Which sheet of a workbook holds the texts."""

from collections.abc import Callable, Mapping, Sequence

import regex

from predictor.errors import InputError
from predictor.tables.cells import name_key
from predictor.tables.choices import Question, UnclearError, quoted
from predictor.tables.columns.roles import names_text
from predictor.tables.columns.sample import columns_of
from predictor.tables.files.header import IsKnown, find_header

Rows = list[list[str]]

_ABOUT_THE_DATA = regex.compile(
    "codebook|readme|notes?|legende?|info|about|instructions?|metadata|key|(data)?dictionary|changelog"
)


def choose_sheet(
    name: str, sheets: Sequence[str], top_rows: Callable[[str], Rows], is_known: IsKnown
) -> str:
    """The one sheet that has the best claim. Raises UnclearError if several have it."""
    if len(sheets) == 1:
        return sheets[0]
    tops = {sheet: rows for sheet in sheets if (rows := top_rows(sheet))}
    if not tops:
        raise InputError(f"{name} is empty.")
    starts = {sheet: find_header(rows, is_known) for sheet, rows in tops.items()}
    headers = {s: tops[s][at.row] if at.is_header else [] for s, at in starts.items()}

    def claim(sheet: str) -> tuple[bool, bool, int]:
        start, header = starts[sheet], headers[sheet]
        body = tops[sheet][start.row + start.is_header :]
        is_named = bool(body) and any(map(names_text, header))
        has_texts = is_named or any(column.is_prose for column in columns_of(body))
        is_aside = _ABOUT_THE_DATA.fullmatch(name_key(sheet)) or _explains(sheet, tops, headers)
        # Sentences under known names may be the items as well as those under a text's name.
        return has_texts, not is_aside, min(start.known, 1) if has_texts else start.known

    claims = {sheet: claim(sheet) for sheet in tops}
    best = [sheet for sheet in tops if claims[sheet] == max(claims.values())]
    if len(best) > 1:
        text = f"Name the sheet of {name} to read, as {quoted(best)} could each be meant."
        raise UnclearError(Question(text, "sheet", best))
    return best[0]


def _explains(sheet: str, tops: Mapping[str, Rows], headers: Mapping[str, list[str]]) -> bool:
    """Whether a sheet is a codebook: one of its first columns lists another sheet's columns."""
    lists = [{name_key(row[n]) for row in tops[sheet] if row[n:]} - {""} for n in range(2)]
    return any(
        len(cells & set(map(name_key, header))) >= max(2, len(header) / 2)
        for other, header in headers.items()
        if other != sheet
        for cells in lists
    )
