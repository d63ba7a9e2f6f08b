"""Writes rows as CSV, XLSX, JSON Lines or Parquet, a batch at a time."""

import codecs
import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

import orjson

from predictor.tables.cells import inert, parse_number
from predictor.tables.output import Columns

Rows = Iterable[Sequence[Any]]

_BATCH_CELLS = 40_000
_PARQUET_GROUP_CELLS = 200_000
SHEET_ROWS = 1_048_575
_XLSX_CELL_CHARACTERS = 32_767


def _batches(
    columns: Columns, rows: Rows, cells: int = _BATCH_CELLS
) -> Iterator[list[Sequence[Any]]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, cells // len(columns))), [])


def plain_csv(columns: Columns, rows: Rows, out: BinaryIO) -> Iterator[None]:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, columns))
    for batch in _batches(columns, rows):
        by_column = zip(columns.values(), zip(*batch, strict=True), strict=True)
        writer.writerows(zip(*(_csv_cells(*column) for column in by_column), strict=True))
        out.write(text.getvalue().encode())
        text.seek(0)
        text.truncate()
        yield
    out.write(text.getvalue().encode())


def _csv_cells(kind: type, cells: Sequence[Any]) -> Iterable[str | None]:
    """A column at a time, as Python's own printing of floats would be most of the writing."""
    if kind is str:
        written = {cell: cell and inert(cell) for cell in set(cells)}
        return map(written.__getitem__, cells)
    numbers = orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY)
    return numbers[1:-1].decode().replace("null", "").split(",")


def _excel_csv(columns: Columns, rows: Rows, out: BinaryIO) -> Iterator[None]:
    out.write(codecs.BOM_UTF8)  # Without the mark, Excel takes UTF-8 for the local code page.
    yield from plain_csv(columns, rows, out)


def _json_lines(columns: Columns, rows: Rows, out: BinaryIO) -> Iterator[None]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for batch in _batches(columns, rows):
        lines = (encode(dict(zip(columns, row, strict=True))) + "\n" for row in batch)
        out.write("".join(lines).encode())
        yield


def _parquet(columns: Columns, rows: Rows, out: BinaryIO) -> Iterator[None]:
    import pyarrow as pa
    from pyarrow import parquet

    types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    with parquet.ParquetWriter(out, schema) as writer:
        for batch in _batches(columns, rows, _PARQUET_GROUP_CELLS):
            writer.write_table(pa.table(list(map(list, zip(*batch, strict=True))), schema=schema))
            yield


def _xlsx(columns: Columns, rows: Rows, out: BinaryIO) -> Iterator[None]:
    from xlsxwriter import Workbook

    with tempfile.TemporaryDirectory() as scratch:
        book = Workbook(out, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            _xlsx_row(sheet, 0, list(columns))
            return sheet

        sheet, line = new_sheet(), 0
        for batch in _batches(columns, rows):
            for row in batch:
                if line == SHEET_ROWS:
                    sheet, line = new_sheet(), 0
                line += 1
                _xlsx_row(sheet, line, row)
            yield
        book.close()


def _xlsx_row(sheet: Any, line: int, row: Sequence[Any]) -> None:
    """A cell's type says that it is text, so nothing in it can run. 12 is a number; 007 is text."""
    for column, cell in enumerate(row):
        if isinstance(cell, str) and (number := parse_number(cell)) is not None:
            cell = number if f"{number:.15g}" == cell else cell
        if isinstance(cell, str):
            if len(cell) > _XLSX_CELL_CHARACTERS:
                cell = cell[: _XLSX_CELL_CHARACTERS - 60] + "… [cut to fit; whole in the CSV]"
            if cell.startswith("<r>") and cell.endswith("</r>"):
                # xlsxwriter would copy such a string into the sheet as its own markup.
                sheet.write_rich_string(line, column, cell[0], cell[1], cell[2:])
            elif cell:
                sheet.write_string(line, column, cell)
        elif cell is not None:
            sheet.write_number(line, column, cell)


@dataclass(frozen=True)
class Format:
    media_type: str
    steps: Callable[[Columns, Rows, BinaryIO], Iterator[None]]
    """Writes as it is iterated, so that a caller can pass on what has been written so far."""

    def write(self, columns: Columns, rows: Rows, out: BinaryIO) -> None:
        for _ in self.steps(columns, rows, out):
            pass


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", _excel_csv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
    "jsonl": Format("application/jsonl", _json_lines),
    "parquet": Format("application/vnd.apache.parquet", _parquet),
}
PLAIN_CSV = Format(FORMATS["csv"].media_type, plain_csv)
"""For pipes and for other programs, which do not expect a byte order mark."""
