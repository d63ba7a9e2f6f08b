"""Turns a sheet of an XLSX workbook into CSV, so that one reader serves both."""

import csv
import datetime
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from predictor.errors import InputError
from predictor.tables.cells import as_cell
from predictor.tables.limits import MAX_COLUMNS, UNPACKED_TIMES, Limits
from predictor.tables.roles import names_text

_EXCEL_ROWS = 1_048_576
_HEADER_ROWS = 30


def sheet_to_csv(path: Path, name: str, out: Path, sheet: str | None, limits: Limits) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > UNPACKED_TIMES * limits.bytes:
            raise InputError(
                f"{name} unpacks to more than {UNPACKED_TIMES * limits.megabytes} MB. Split it up."
            )
        with (
            warnings.catch_warnings(action="ignore"),  # About styles and extensions.
            path.open("rb") as source,
            out.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            book = openpyxl.load_workbook(source, read_only=True, data_only=True)
            writer, size = csv.writer(file, quoting=csv.QUOTE_ALL), 0
            for row in _rows(_choose(book, name, sheet), name):
                size += writer.writerow(row)
                limits.check_size(f"The text in {name}", size)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail in any of openpyxl's parsers.
        raise InputError(f"{name} cannot be read as an XLSX workbook. Save it again.") from error


def _choose(book: Any, name: str, wanted: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if wanted:
        found = [title for title in sheets if title.casefold() == wanted.casefold()]
    else:
        tops = {
            title: [cell for row in islice(_rows(sheet, name), _HEADER_ROWS) for cell in row]
            for title, sheet in sheets.items()
            if sheet.sheet_state == "visible"
        }
        filled = [title for title, cells in tops.items() if cells] or list(tops)[:1]
        found = [title for title in filled if any(map(names_text, tops[title]))] or filled
    if len(found) != 1:
        raise InputError(f"Name the sheet of {name} to read: {', '.join(map(repr, sheets))}.")
    return sheets[found[0]]


def _rows(sheet: Any, name: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Otherwise every row is padded to the size that the file claims.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _EXCEL_ROWS or len(row) > MAX_COLUMNS:
            raise InputError(f"{name}, row {number}: the sheet has too many rows or columns.")
        cells = [_shown(cell.value, cell.number_format) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int) and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))  # An item shown as 007.
    return as_cell(value)
