"""Turns a sheet of an XLSX workbook into CSV, so that one reader serves both."""

import codecs
import csv
import datetime
import io
import pickle
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from predictor.errors import InputError
from predictor.tables.cells import as_cell
from predictor.tables.limits import MAX_COLUMNS, UNPACKED_TIMES, Limits
from predictor.tables.roles import names_text

FilledRow = tuple[int, dict[int, str]]
"""A row's number, and the text of its cells that hold something, by column. Both count from 1."""

_EXCEL_ROWS = 1_048_576
_HEADER_ROWS = 30
_WIDEST_GAP = 10
"""The longest run of wholly empty columns that is kept."""


def sheet_as_csv(file: BinaryIO, name: str, sheet: str | None, limits: Limits) -> Iterator[bytes]:
    """The sheet's lines, each on its row's number, at a cost that follows the filled cells."""
    columns: set[int] = set()
    rows = characters = 0
    # The rows wait on disk until it is known which columns are in use.
    with tempfile.TemporaryFile() as waiting:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            for number, cells in _chosen_rows(file, name, sheet, limits):
                columns.update(cells)
                rows, characters = rows + 1, characters + sum(map(len, cells.values()))
                limits.check_size(f"The text in {name}", characters)
                if number > _EXCEL_ROWS or len(columns) > MAX_COLUMNS:
                    raise InputError(
                        f"{name}, row {number}: the sheet has too many rows or columns."
                    )
                pickle.dump((number, cells), waiting)
        waiting.seek(0)
        yield from _lines((pickle.load(waiting) for _ in range(rows)), _places(columns))


def _places(columns: set[int]) -> dict[int, int]:
    """Where each column that is in use stands in the CSV, from 0."""
    places, previous, place = {}, 0, -1
    for column in sorted(columns):
        gap = column - previous - 1
        places[column] = place = place + 1 + (gap if gap <= _WIDEST_GAP else 0)
        previous = column
    return places


def _lines(rows: Iterator[FilledRow], places: dict[int, int]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    previous = 0
    for number, cells in rows:
        row = [""] * (places[max(cells)] + 1)
        for column, text in cells.items():
            row[places[column]] = text
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(row)
        yield b"\r\n" * (number - previous - 1) + line.getvalue().encode()
        previous = number


def _chosen_rows(
    file: BinaryIO, name: str, sheet: str | None, limits: Limits
) -> Iterator[FilledRow]:
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > UNPACKED_TIMES * limits.bytes:
            raise InputError(
                f"{name} unpacks to more than {UNPACKED_TIMES * limits.megabytes} MB. Split it up."
            )
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        yield from _filled_rows(_choose(book, name, sheet))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook can fail in any of openpyxl's parsers.
        raise InputError(f"{name} cannot be read as an XLSX workbook. Save it again.") from error


def _choose(book: Any, name: str, wanted: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if wanted:
        found = [title for title in sheets if title.casefold() == wanted.casefold()]
    else:
        tops = {
            title: _top_cells(sheet)
            for title, sheet in sheets.items()
            if sheet.sheet_state == "visible"
        }
        filled = [title for title, cells in tops.items() if cells] or list(tops)[:1]
        found = [title for title in filled if any(map(names_text, tops[title]))] or filled
    if len(found) != 1:
        raise InputError(f"Name the sheet of {name} to read: {', '.join(map(repr, sheets))}.")
    return sheets[found[0]]


def _top_cells(sheet: Any) -> list[str]:
    rows = islice(_filled_rows(sheet), _HEADER_ROWS)
    return [text for _, cells in rows for text in cells.values()]


def _filled_rows(sheet: Any) -> Iterator[FilledRow]:
    """A sheet's rows that hold something.

    They come from openpyxl's own parser, since its public readers make up every missing cell.
    """
    book = sheet.parent
    with sheet._get_source() as xml:
        dates = book.epoch, book._date_formats, book._timedelta_formats
        for number, cells in WorkSheetParser(xml, sheet._shared_strings, True, *dates).parse():
            filled = {
                cell["column"]: _shown(cell["value"], ReadOnlyCell(sheet, **cell).number_format)
                for cell in cells
                if cell["value"] not in (None, "")
            }
            if filled:
                yield number, filled


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int) and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))  # An item shown as 007.
    return as_cell(value)
