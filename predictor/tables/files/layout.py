"""How a file's text is laid out: its encoding, separator, quoting and header row."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from predictor.errors import InputError
from predictor.tables.cells import name_key, parse_number
from predictor.tables.choices import SEPARATORS, Choices, Decision, Question, UnclearError, quoted
from predictor.tables.columns.roles import role_of
from predictor.tables.files.header import TOP_ROWS, IsKnown, Start, find_header
from predictor.tables.files.plain_text import plain_format
from predictor.tables.limits import MAX_CELL_CHARACTERS, MAX_COLUMNS
from predictor.tables.table import Row

Lines = Callable[[], Iterator[str]]

ONE_COLUMN = SEPARATORS["none"]
_PLAIN_ENDINGS = (".txt", ".text", ".md", ".items")
_ONLY_NAMES = ("word", "text", "sentence", "sentences", "stimulus", "stimuli")
"""The first lines that make a text file a table of one column, and are no heading."""
_SEEN_CHARACTERS = 100_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


@dataclass(frozen=True)
class Layout:
    """All that it takes to read a file's rows, so that a stored file is always read alike."""

    encoding: str
    plain: str = ""
    """The format of a file that is no table: `lines`, `paragraphs` or `linger`."""
    separator: str = ","
    quoted: bool = True
    first_line: int = 1
    """The line of the header, or of the first row if there is none."""
    has_header: bool = True
    header: list[str] = field(default_factory=list)
    sheet: str = ""
    """The workbook's sheet that the text was made from. Its lines are the sheet's rows."""
    decisions: list[Decision] = field(default_factory=list)

    def records(self, lines: Iterable[str]) -> Iterator[Row]:
        """The rows from the first line on. One that cannot be parsed raises BadRecordError."""
        skipped = 0 if self.sheet else self.first_line - 1
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        reader = csv.reader(
            islice(lines, skipped, None), delimiter=self.separator, quoting=quoting, strict=True
        )
        line = skipped + 1
        try:
            for row in reader:
                if line >= self.first_line:
                    yield line, row
                line = line + 1 if self.sheet else skipped + reader.line_num + 1
        except csv.Error as error:
            raise BadRecordError(line, "limit" in str(error)) from error

    def quotes_are_text(self, lines: Iterable[str]) -> bool:
        """Whether the file's quotation marks belong to its cells.

        Eye trackers write tabs and never quote, so `"Hello` is a word and opens no cell.
        """
        if self.separator not in ("\t", ONE_COLUMN):
            return False
        one_word_a_row = list(map(role_of, self.header)) == ["word"]
        try:
            return any(
                "\n" in cell and (one_word_a_row or self.separator in cell)
                for _, row in self.records(lines)
                for cell in row
            )
        except BadRecordError:
            return True


class BadRecordError(Exception):
    def __init__(self, line: int, is_too_long: bool) -> None:
        self.line, self.is_too_long = line, is_too_long


def find_layout(lines: Lines, name: str, blank: Layout, choices: Choices, known: IsKnown) -> Layout:
    """The layout of a file, of which `blank` has the encoding and the sheet."""
    names = ["comma"] if blank.sheet else [choices.separator] if choices.separator else SEPARATORS
    split = {it: top_rows(lines, replace(blank, separator=SEPARATORS[it])) for it in names}
    if not (split := {separator: rows for separator, rows in split.items() if rows}):
        raise InputError(f"{name} is empty.")
    split = {s: rows for s, rows in split.items() if s in ("none", *[*split][:1]) or _parts(rows)}
    starts = {s: _start(rows, s, choices, known) for s, rows in split.items()}
    ranks = {s: (at.known, _regularity(split[s][at.row :], s)) for s, at in starts.items()}
    separator = max(ranks, key=ranks.__getitem__)
    rows, start = split[separator], starts[separator]

    is_bare_list = separator == "none" and not start.is_header
    is_prose = (name.lower().endswith(_PLAIN_ENDINGS) and _is_prose(rows, start, separator)) or (
        is_bare_list and "." not in name  # As from a pipe.
    )
    is_table = blank.sheet or (not choices.texts and (choices.header_row or choices.separator))
    if found := not is_table and plain_format(lines, choices.texts, is_prose):
        return replace(blank, plain=found[0], decisions=[*blank.decisions, found[1]])

    line, first = rows[start.row]
    if not start.is_clear:
        text = f"Line {line} of {name} could be the columns' names, or a row: {quoted(first)}."
        raise UnclearError(Question(text, "header_row", [str(line), "0"]))
    if choices.header_row.strip("0") and line != int(choices.header_row):
        raise InputError(f"Line {choices.header_row} of {name} is empty, or too far down.")
    header = _names(rows[start.row :], start.is_header)
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns.")
    decisions = [*blank.decisions, *_said(rows, start, "" if blank.sheet else separator)]
    layout = replace(
        blank,
        separator=SEPARATORS[separator],
        first_line=line,
        has_header=start.is_header,
        header=header,
        decisions=decisions,
    )
    return replace(layout, quoted=not layout.quotes_are_text(lines()))


def top_rows(lines: Lines, layout: Layout) -> list[Row]:
    """A file's first rows that hold something."""

    def first(rows: Iterable[Row]) -> list[Row]:
        return list(islice((row for row in rows if "".join(row[1]).strip()), TOP_ROWS))

    try:
        return first(replace(layout, first_line=1).records(lines()))
    except BadRecordError:  # A title may hold a stray quotation mark, so each line is read alone.
        cut = (line[:_SEEN_CHARACTERS].rstrip("\r\n") for line in lines())
        return first(
            enumerate((next(csv.reader([it], delimiter=layout.separator), []) for it in cut), 1)
        )


def _parts(rows: Sequence[Row]) -> bool:
    return any(len(row) > 1 for _, row in rows)


def _start(rows: Sequence[Row], separator: str, choices: Choices, is_known: IsKnown) -> Start:
    others = [sign for name, sign in SEPARATORS.items() if name != separator]

    def known(cell: str) -> bool:
        """Under the wrong separator, `word;id` is two names and not the name `word id`."""
        return is_known(cell) and not any(sign in cell for sign in others if sign != ",")

    if not choices.header_row:
        is_name = known if separator != "none" else lambda cell: known(cell) and "," not in cell
        return find_header([row for _, row in rows], is_name)
    wanted = int(choices.header_row)
    at = next((n for n, (line, _) in enumerate(rows) if line == wanted), 0)
    return Start(at, wanted > 0, sum(map(known, rows[at][1])) if wanted else 0)


def _regularity(rows: Sequence[Row], separator: str) -> float:
    """How well a separator makes a table of some rows. Above 1, it does so better than none."""
    if separator == "none":
        return 1
    width, alike = Counter(len(row) for _, row in rows).most_common(1)[0]
    parted = [row for _, row in rows if len(row) > 1]
    if width == 1 or len(parted) < 0.8 * len(rows) or alike < 0.6 * len(rows):
        return 0
    is_numbered = sum(parse_number(row[0]) is not None for row in parted) >= 0.6 * len(parted)
    # In a sentence a space follows each comma, and a bar parts regions.
    is_punctuation = separator == "bar" or (
        separator != "tab" and all(row[1].startswith(" ") for row in parted)
    )
    return 0 if is_punctuation and not is_numbered else width


def _is_prose(rows: Sequence[Row], start: Start, separator: str) -> bool:
    """Whether a text file is running text, which a heading or a stray tab does not make a table."""
    line, row = rows[start.row]
    names = [cell for cell in row if cell.strip()]
    if len(names) == 1:
        return line > 1 or name_key(names[0]) not in _ONLY_NAMES
    if separator == "tab":
        return not start.known and (line > 1 and not start.is_header)
    return 2 * start.known <= len(names) and any(cell.startswith(" ") for cell in row[1:])


def _names(rows: Sequence[Row], has_header: bool) -> list[str]:
    """The columns' names. A spreadsheet pads every row alike, also for a column with no name."""
    header = rows[0][1]
    is_padded = all(len(row) == len(header) for _, row in rows)
    counted = rows if is_padded or not has_header else rows[:1]
    width = max(n for _, row in counted for n, cell in enumerate(row, 1) if cell.strip())
    return header[:width] if has_header else [f"column_{n + 1}" for n in range(width)]


def _said(rows: Sequence[Row], start: Start, separator: str) -> Iterator[Decision]:
    if separator:
        yield Decision(
            "Separator", separator + ", so one column" * (separator == "none"), "separator"
        )
    line = rows[start.row][0]
    header = f"line {line}" if start.is_header else f"none; line {line} is the first row"
    yield Decision("Header", header, "header_row")
    if start.row:
        titles = [" ".join(filter(str.strip, row)) for _, row in rows[: start.row]]
        lines = "line 1" if line == 2 else f"lines 1 to {line - 1}"
        yield Decision("Skipped", f"{lines}, above the table: {quoted(titles, 3)}", "header_row")
