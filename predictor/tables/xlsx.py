"""Streams rows as an XLSX workbook.

XlsxWriter keeps a sheet in memory or in named temporary files until the end. So the sheets' rows
are written here as they come, and it supplies the rest of the workbook.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain

from predictor.tables.batches import Rows, Sink, batches, by_column
from predictor.tables.cells import parse_number
from predictor.tables.choices import Decision
from predictor.tables.table import ColumnTypes

SHEET_ROWS = 1_048_575
SHEET_BYTES = 2 * 10**9
"""The largest sheet without ZIP64, which spreadsheets do not all read in a streamed file."""

_CELL_CHARACTERS = 32_767
_HEAD = (
    b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    b'<sheetViews><sheetView workbookViewId="0">'
    b'<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    b"</sheetView></sheetViews><sheetData>"
)
_TAIL = b"</sheetData></worksheet>"
# XLSX spells what XML cannot hold as _x0000_, so text that looks like that is escaped too.
_NOT_XML = r"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
_UNSAFE = re.compile(rf"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")


def xlsx_parts(columns: ColumnTypes, rows: Rows, reading: Sequence[Decision]) -> Iterator[bytes]:
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_col_to_name

    cells = (f'<c r="{xl_col_to_name(n)}{{0}}"{{{n + 1}}}' for n in range(len(columns)))
    row_xml = f'<row r="{{0}}">{"".join(cells)}</row>'.format
    written = chain.from_iterable(
        by_column(columns, batch, _text_cell, _number_cell) for batch in batches(columns, rows)
    )
    book = Workbook(skeleton := io.BytesIO(), {"in_memory": True})
    with zipfile.ZipFile(sink := Sink(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        row = next(written, None)
        while row or not book.worksheets():
            name = f"xl/worksheets/sheet{book.add_worksheet().index + 1}.xml"
            with io.BufferedWriter(archive.open(name, "w"), 2**17) as sheet:
                size = sheet.write(_HEAD + row_xml(1, *map(_text_cell, columns)).encode())
                for line in range(2, SHEET_ROWS + 2):
                    if not row or size > SHEET_BYTES:
                        break
                    size += sheet.write(row_xml(line, *row).encode())
                    row = next(written, None)
                    if part := sink.take():
                        yield part
                sheet.write(_TAIL)
        if reading:
            about = book.add_worksheet("How it was read")
            about.set_column(0, 0, 14)
            for line, decision in enumerate(reading):
                about.write_string(line, 0, decision.about)
                about.write_string(line, 1, decision.decided)
        book.close()
        with zipfile.ZipFile(skeleton) as rest:
            for name in sorted({*rest.namelist()} - {*archive.namelist()}):
                archive.writestr(name, rest.read(name))
    yield sink.take()


def _text_cell(text: str) -> str:
    """A cell's XML after its reference. Its type is text, so nothing in it can run."""
    number = parse_number(text)
    if not text or (number is not None and f"{number:.15g}" == text):  # 12 is a number; 007 is not.
        return _number_cell(text)
    if len(text) > _CELL_CHARACTERS:
        text = text[: _CELL_CHARACTERS - 60] + "… [cut to fit; whole in the CSV]"
    safe = _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f' t="inlineStr"><is><t xml:space="preserve">{safe}</t></is></c>'


def _number_cell(digits: str) -> str:
    return f"><v>{digits}</v></c>" if digits else "/>"
