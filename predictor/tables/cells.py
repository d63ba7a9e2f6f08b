"""What a cell means: a name, a number, or something that a spreadsheet would run."""

import hashlib
import unicodedata

import regex

from predictor.tables.limits import MAX_LABEL_CHARACTERS

_NUMBER = regex.compile(r"[-+]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d{1,2})?", regex.ASCII)
_GROUPED = regex.compile(
    r"[-+]?\d{1,3}(?P<mark>[,. '])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d+)?", regex.ASCII
)
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}\"'|\s]*$", regex.REVERSE)
_MISSING = {"", ".", "-", "na", "n/a", "#n/a", "nan", "null"}
# A lone sign, a dash of hyphens, or a word such as "-like," in mid-sentence is no formula.
_FORMULA = regex.compile(r"\s*+(?!-+\s*$|-\p{L}+,$)[=+\-@]\s*+\S")
_FORMULA_STARTS = frozenset("=+-@ \t\r\n")


def name_key(name: str) -> str:
    """A column name's key, in which `Word ID`, `word-id` and `wordId` are the same."""
    return "".join(filter(str.isalnum, name.casefold()))


def parse_number(cell: str) -> float | None:
    """The cell's value, with a decimal point or comma and any grouping of thousands, or None."""
    if len(cell) > 50:
        return None
    if cell.isdecimal():
        return float(cell)
    cell = unicodedata.normalize("NFKC", cell).strip()
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    if grouped := _GROUPED.fullmatch(cell):
        return float(cell.replace(grouped["mark"], "").replace(",", "."))
    return None


def is_missing(cell: str) -> bool:
    """Whether a cell that should hold a number marks it as missing. Elsewhere `NA` is a word."""
    return cell.strip().lower() in _MISSING


def ends_sentence(cell: str) -> bool:
    return bool(_ENDS_SENTENCE.search(cell[-60:]))


def plain_id(cell: str) -> str:
    """One spelling for an identifier, which some programs write as 7.0 and others as 7."""
    cell = unicodedata.normalize("NFC", cell).strip()
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def short_label(name: str) -> str:
    """The name, or the start of an overlong one with a digest that still tells it from others."""
    if len(name) <= MAX_LABEL_CHARACTERS:
        return name
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=6).hexdigest()
    return f"{name[: MAX_LABEL_CHARACTERS - 14]}… {digest}"


def as_cell(value: object) -> str:
    """A typed value as a person would have written it."""
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def inert(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would run it as a formula."""
    runs = cell[:1] in _FORMULA_STARTS and _FORMULA.match(cell) and parse_number(cell) is None
    return f"'{cell}" if runs else cell


def restored(cell: str) -> str:
    """The cell as it was before `inert`, for a file that we wrote and now read."""
    return cell[1:] if cell.startswith("'") and inert(cell[1:]) == cell else cell
