"""What a cell means: a name, a number, or something that a spreadsheet would run."""

import regex

_NUMBER = regex.compile(r"[-+]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d{1,2})?", regex.ASCII)
# A lone sign, a dash of hyphens, or a word such as "-like," in mid-sentence is no formula.
_FORMULA = regex.compile(r"\s*+(?!-+\s*$|-\p{L}+,$)[=+\-@]\s*+\S")
_FORMULA_STARTS = frozenset("=+-@ \t\r\n")


def name_key(name: str) -> str:
    """`Word ID`, `word-id` and `wordId` are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


def parse_number(cell: str) -> float | None:
    """The cell's value, with a decimal point or a decimal comma, or None."""
    cell = cell.strip()
    return float(cell.replace(",", ".")) if len(cell) < 50 and _NUMBER.fullmatch(cell) else None


def as_cell(value: object) -> str:
    """A typed value as a person would have written it."""
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def inert(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    runs = cell[:1] in _FORMULA_STARTS and _FORMULA.match(cell) and parse_number(cell) is None
    return f"'{cell}" if runs else cell


def restored(cell: str) -> str:
    """Undo `inert`, for a file that we wrote and now read."""
    return cell[1:] if cell.startswith("'") and inert(cell[1:]) == cell else cell
