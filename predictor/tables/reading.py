"""The one table reader: CSV, TSV, XLSX or plain text, streamed as rows of strings."""

import contextlib
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import BinaryIO

import chardet
import regex

from predictor.errors import InputError
from predictor.tables.cells import name_key
from predictor.tables.layout import Layout, find_layout
from predictor.tables.limits import DEFAULT_LIMITS, MAX_CELL_CHARACTERS, MAX_COLUMNS, Limits
from predictor.tables.roles import role_of
from predictor.tables.sources import Source, open_source, text_source
from predictor.tables.table import Row, Table

_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 "
    "mac-roman gb18030 big5 cp949"
).split()
_SAMPLE_LINES = 200
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"'\s]*$", regex.REVERSE)


@contextlib.contextmanager
def open_table(
    file: Path | BinaryIO,
    names: Iterable[str] = (),
    sheet: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Table]:
    """The table in a file, or in standard input."""
    name = file.name if isinstance(file, Path) else "stdin"
    with contextlib.ExitStack() as stack:
        try:
            opened = stack.enter_context(file.open("rb")) if isinstance(file, Path) else file
            source = stack.enter_context(text_source(opened, name, sheet, limits))
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from error
        yield read_table(source, name, names)


def read_table(source: Source, name: str, names: Iterable[str] = ()) -> Table:
    """The table in a source. `names` are expected columns, which help to find the header."""
    lines = partial(_lines, source, name, _encoding(source, name))
    top = list(islice(lines(), _SAMPLE_LINES))
    expected = set(map(name_key, names))
    layout = find_layout(top, lambda cell: name_key(cell) in expected or bool(role_of(cell)))
    if layout is None:
        raise InputError(f"{name} is empty.")
    if name.lower().endswith((".txt", ".text", ".md")) and _is_prose(layout):
        by_line = all(_ENDS_SENTENCE.search(line) for line in "".join(top).strip().splitlines())
        return Table(name, ["text"], partial(_paragraphs, lines, name, by_line))

    header = list(layout.header)
    while not header[-1].strip():
        header.pop()
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns.")
    if layout.quotes_are_text(lines(), list(map(role_of, header)) == ["word"]):
        layout = replace(layout, quoted=False)
    return Table(name, header, partial(_rows, lines, name, layout, len(header)))


def _encoding(source: Source, name: str) -> str:
    with open_source(source) as file:
        # A long file may reach its first accent late, and plain ASCII lines tell nothing.
        lines = iter(partial(file.readline, 2**16), b"")
        telling = (line for n, line in enumerate(lines) if n < 20 or not line.isascii())
        sample = b"".join(islice(telling, _SAMPLE_LINES))
    guess = chardet.detect(sample, prefer_superset=True, include_encodings=_ENCODINGS)
    if guess["encoding"] is None:
        raise InputError(f"{name} is not text or an XLSX workbook. Save it as CSV or XLSX.")
    # One or two accents are no evidence of a code page, and Excel's usual one is the best bet.
    return guess["encoding"] if guess["confidence"] > 0.05 else "cp1252"


def _lines(source: Source, name: str, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(open_source(source), encoding, "surrogateescape", newline="") as file:
        number = 0
        try:
            for number, line in enumerate(iter(partial(file.readline, 4_000_000), ""), 1):
                if len(line) == 4_000_000:
                    raise InputError(f"{name}, line {number}: the line is too long.")
                line.encode()
                yield line
        except UnicodeError as error:
            raise InputError(
                f"{name}, line {number}: the text is not {encoding} like the rest of the file. "
                "Save the file as UTF-8."
            ) from error


def _is_prose(layout: Layout) -> bool:
    """Whether a text file is running text.

    A heading such as "Passage" or a stray tab does not make a text into a table.
    """
    names = [cell for cell in layout.header if cell.strip()]
    if len(names) == 1:
        return bool(layout.skipped_lines) or name_key(names[0]) not in ("word", "text")
    if layout.separator == "\t" and (layout.known_names or not layout.skipped_lines):
        return False
    return 2 * layout.known_names <= len(names)


def _paragraphs(lines: Callable[[], Iterator[str]], name: str, by_line: bool) -> Iterator[Row]:
    """The texts of a plain file, as rows.

    Blank lines part texts. In a list of whole sentences without any, line ends do.
    """
    numbered = enumerate(lines(), 1)
    for _, group in groupby(numbered, lambda item: item[0] if by_line else item[1].isspace()):
        first, text = next(group)
        for _, line in group:  # noqa: B031
            text += line
            if len(text) > MAX_CELL_CHARACTERS:
                break
        if len(text) > MAX_CELL_CHARACTERS:
            raise InputError(f"{name}, line {first}: {_TOO_LONG} Part it with blank lines.")
        if not text.isspace():
            yield first, [text.strip()]


def _rows(
    lines: Callable[[], Iterator[str]], name: str, layout: Layout, width: int
) -> Iterator[Row]:
    reader = layout.reader(lines())
    line = layout.skipped_lines + 1
    try:
        header = next(reader)
        line += 1
        for row in reader:
            # Files that were joined end to end repeat the header.
            if ("".join(row).strip() or row == [""]) and not (width > 1 and row == header):
                if len(row) != width:
                    if "".join(row[width:]).strip():
                        raise InputError(
                            f"{name}, line {line}: there are more cells than the header names. "
                            f"Name every column, and quote cells that hold {layout.separator!r}."
                        )
                    row = row[:width] + [""] * (width - len(row))
                yield line, row
            line = layout.skipped_lines + reader.line_num + 1
    except csv.Error as error:
        cause = _TOO_LONG if "limit" in str(error) else _UNCLOSED
        raise InputError(f"{name}, line {line}: {cause}") from error


_TOO_LONG = f"a text is over the limit of {MAX_CELL_CHARACTERS:,} characters."
_UNCLOSED = (
    "a quotation mark opens a cell but does not close it. Put the whole cell in quotes "
    'and double the marks inside it, as in """Stop,"" she said."'
)
