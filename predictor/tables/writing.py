"""Writes rows as CSV, XLSX, JSON Lines or Parquet, a batch at a time and through no file."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from predictor.tables.batches import Rows, Sink, batches, by_column
from predictor.tables.cells import inert
from predictor.tables.choices import Decision
from predictor.tables.table import ColumnTypes
from predictor.tables.xlsx import xlsx_parts

_PARQUET_GROUP_CELLS = 200_000


def _plain_csv(columns: ColumnTypes, rows: Rows, _: Sequence[Decision] = ()) -> Iterator[bytes]:
    def lines(cells: Rows) -> bytes:
        csv.writer(text := io.StringIO()).writerows(cells)
        return text.getvalue().encode()

    yield lines([list(map(inert, columns))])
    for batch in batches(columns, rows):
        yield lines(by_column(columns, batch, inert))


def _excel_csv(columns: ColumnTypes, rows: Rows, _: Sequence[Decision]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without the mark, Excel takes UTF-8 for the local code page.
    yield from _plain_csv(columns, rows)


def _json_lines(columns: ColumnTypes, rows: Rows, _: Sequence[Decision]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for batch in batches(columns, rows):
        lines = (encode(dict(zip(columns, row, strict=True))) + "\n" for row in batch)
        yield "".join(lines).encode()


def _parquet(columns: ColumnTypes, rows: Rows, reading: Sequence[Decision]) -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow import parquet

    types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    if reading:
        schema = schema.with_metadata({"reading": json.dumps([it._asdict() for it in reading])})
    with parquet.ParquetWriter(sink := Sink(), schema) as writer:
        for batch in batches(columns, rows, _PARQUET_GROUP_CELLS):
            writer.write_table(pa.table(list(map(list, zip(*batch, strict=True))), schema=schema))
            yield sink.take()
    yield sink.take()


@dataclass(frozen=True)
class Format:
    media_type: str
    parts: Callable[[ColumnTypes, Rows, Sequence[Decision]], Iterator[bytes]]
    """The file's bytes, made as they are asked for. A part may be empty.

    A format with room beside its rows also says how their table was read.
    """

    def write(
        self, columns: ColumnTypes, rows: Rows, out: BinaryIO, reading: Sequence[Decision] = ()
    ) -> None:
        out.writelines(self.parts(columns, rows, reading))


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", _excel_csv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", xlsx_parts),
    "jsonl": Format("application/jsonl", _json_lines),
    "parquet": Format("application/vnd.apache.parquet", _parquet),
}
PLAIN_CSV = Format(FORMATS["csv"].media_type, _plain_csv)
"""CSV without a byte order mark, which pipes and other programs do not expect."""
