"""Turns a sheet of an XLSX, XLS or ODS workbook into CSV, so that one reader serves all."""

import contextlib
import csv
import datetime
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from predictor.errors import InputError
from predictor.tables.limits import MAX_COLUMNS, UNPACKED_TIMES, Limits

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WIDEST_GAP = 10
"""The longest run of wholly empty columns that is kept."""
_SPARSE_CELLS = 8_000_000
"""How many cells an XLSX sheet may span, beyond one for each 4 bytes of its XML."""
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _OLE))


class Workbook:
    """The values of a workbook's sheets. A formula has the value that it was saved with."""

    def __init__(self, data: bytes, name: str, limits: Limits) -> None:
        self._name = name
        self._has_merges = True
        self._loaded: tuple[str, Any] | None = None
        with self._reading():
            if data.startswith(_ZIP):
                with zipfile.ZipFile(io.BytesIO(data)) as archive:
                    _check_size(archive, name, limits)
                    self._has_merges = "content.xml" not in archive.namelist()
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [it for it in self._book.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [it.name for it in sheets]
        self.visible = [it.name for it in sheets if it.visible == SheetVisibleEnum.Visible]

    def top_rows(self, sheet: str, count: int) -> list[list[str]]:
        """A sheet's first rows that hold something."""
        with self._reading():
            rows = (row for _, row in self._rows(sheet) if any(cell != "" for cell in row))
            return [list(map(_shown, row[:MAX_COLUMNS])) for row in islice(rows, count)]

    def as_csv(self, sheet: str) -> Iterator[bytes]:
        """A sheet as UTF-8, with a record for each of its rows from the first."""
        with self._reading():
            columns, previous = self._kept_columns(sheet), 0
            writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
            for number, row in self._rows(sheet):
                if row.count("") < len(row):
                    text.write("\r\n" * (number - previous - 1))
                    writer.writerow(["" if n < 0 else _shown(row[n]) for n in columns])
                    yield text.getvalue().encode()
                    previous = number
                    text.seek(0)
                    text.truncate()

    def _kept_columns(self, sheet: str) -> list[int]:
        """The places in a row that are written. An empty column before the first is negative."""
        empty = set(range(self._sheet(sheet).width))
        used = set(empty)
        for _, row in self._rows(sheet):
            if not (empty := {n for n in empty if row[n] == ""}):
                break
        if len(used := used - empty) > MAX_COLUMNS:
            raise InputError(f"{self._name} has more than {MAX_COLUMNS:,} columns.")
        kept: list[int] = []
        previous = -1 - (self._sheet(sheet).start or (0, 0))[1]
        for column in sorted(used):
            kept += range(
                column if column - previous > _WIDEST_GAP + 1 else previous + 1, column + 1
            )
            previous = column
        return kept

    def _sheet(self, sheet: str) -> Any:
        if not self._loaded or self._loaded[0] != sheet:
            self._loaded = None  # One sheet at a time is in memory.
            found = self._book.get_sheet_by_name(sheet, load_merged_cells=self._has_merges)
            self._loaded = sheet, found
        return self._loaded[1]

    def _rows(self, name: str) -> Iterator[tuple[int, list[Any]]]:
        """Each row after its number, from the first column in use.

        A merged value fills its rows. It does not fill its columns, or a sentence that is merged
        across several regions would be read several times.
        """
        sheet = self._sheet(name)
        if sheet.start is None:
            return
        starting = defaultdict(list)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if self._has_merges else ():
            if 0 <= (column := left - sheet.start[1]) < sheet.width:
                starting[top].append((bottom, column))
        merged: dict[int, tuple[int, Any]] = {}
        for index, row in enumerate(sheet.iter_rows(preserve_errors=True)):
            merged |= {column: (bottom, row[column]) for bottom, column in starting.get(index, ())}
            for column, (bottom, value) in merged.items() if row.count("") < len(row) else ():
                if index <= bottom:
                    row[column] = value
            yield index + 1, row

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError, KeyboardInterrupt, GeneratorExit):
            raise
        except PasswordError as error:
            raise InputError(f"{self._name} has a password. Save it without one.") from error
        except (
            BaseException
        ) as error:  # Damage can end in a panic of Rust's, which is no Exception.
            raise InputError(
                f"{self._name} cannot be read as an XLSX, XLS or ODS workbook. Save it again."
            ) from error


def _check_size(archive: zipfile.ZipFile, name: str, limits: Limits) -> None:
    """Refuse what would not fit in memory, where a sheet is a rectangle around its values."""
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_TIMES * limits.bytes:
        raise InputError(
            f"{name} unpacks to more than {UNPACKED_TIMES * limits.megabytes} MB. Split it up."
        )
    for member in archive.infolist():
        if "worksheets/" not in member.filename:
            continue
        letters, rows = {b"A"}, 0
        with archive.open(member) as xml:
            for block in iter(partial(xml.read, 2**20), b""):
                if cells := _FILLED_CELL.findall(block):
                    letters.update(column for column, _ in cells)
                    rows = max(rows, int(cells[-1][1]))
        last = max(letters, key=lambda column: (len(column), column))
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
        if rows * columns > _SPARSE_CELLS + member.file_size // 4:
            raise InputError(
                f"{name} has a sheet that is mostly empty, but reaches column {last.decode()} and "
                f"row {rows:,}. Delete the stray cells, or save the table as CSV."
            )


def _shown(value: object) -> str:
    """A cell's value as a spreadsheet shows it, without its number format."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return value.value if isinstance(value, CellError) else str(value)
