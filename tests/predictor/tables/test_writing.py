import io
import tempfile

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from predictor import predict, score_frame
from predictor.tables import writing, xlsx
from predictor.tables.cells import inert, restored
from tests.support.texts import assert_same, numbers

CELLS = ["=1+1", "<img src=x onerror=alert(1)>", "-3.5", "007", "<r>&</r>", "niño", "NA"]
TABLE = "word,=note\n" + "".join(f"{cell},{cell}\n" for cell in CELLS)


@pytest.fixture
def export(command, write, tmp_path):
    def to(ending):
        out = tmp_path / f"out.{ending}"
        options = ("--predictor", "forest", "--language", "en", "-o", out)
        assert command("score", write(TABLE), *options)[0] == 0
        return out

    return to


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "-1+cmd|' /C x'!A0"]
)
def test_a_formula_is_made_inert(cell):
    assert inert(cell) == f"'{cell}"
    assert restored(inert(cell)) == cell


@pytest.mark.parametrize("cell", ["-3.5", "+3,5", "-1e-3", "-", "--", "a=b", "'tis", "-like,", ""])
def test_anything_else_is_left_alone(cell):
    assert inert(cell) == restored(cell) == cell


def test_csv_opens_in_excel(export):
    path = export("csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfword,'=note,")
    assert list(pd.read_csv(path, dtype=str, keep_default_na=False).word) == ["'=1+1", *CELLS[1:]]


def test_xlsx_holds_text_and_numbers_but_no_formula(export):
    sheet = openpyxl.load_workbook(export("xlsx")).active
    assert [cell.value for cell in sheet["A"]][1:] == [*CELLS[:2], -3.5, *CELLS[3:]]
    assert {cell.data_type for row in sheet.rows for cell in row} == {"s", "n"}
    assert isinstance(sheet["C2"].value, float | int)


def sheets_of(columns, rows):
    writing.FORMATS["xlsx"].write(columns, rows, out := io.BytesIO())
    return [list(sheet.values) for sheet in openpyxl.load_workbook(out)]


@pytest.mark.parametrize(("limit", "value"), [("SHEET_ROWS", 2), ("SHEET_BYTES", 430)])
def test_xlsx_goes_on_in_another_sheet(monkeypatch, limit, value):
    monkeypatch.setattr(xlsx, limit, value)
    assert sheets_of({"n": int}, [[1], [2], [3]]) == [[("n",), (1,), (2,)], [("n",), (3,)]]
    assert sheets_of({"n": int}, [[1], [2]]) == [[("n",), (1,), (2,)]]
    assert sheets_of({"n": int}, []) == [[("n",)]]


PIECES = st.sampled_from(["_x000D", "_x005F", "_", "\r", "\n", "\0", "{0}", "<&>", " ", "\uffff"])


@given(st.lists(st.lists(PIECES | st.characters(codec="utf-8")).map(lambda s: "a" + "".join(s))))
def test_any_text_comes_back_from_xlsx(cells):
    ((_, *rows),) = sheets_of({"text": str}, [[cell] for cell in cells])
    assert [unescape(cell) for (cell,) in rows] == cells


@pytest.mark.parametrize("name", writing.FORMATS)
def test_every_format_streams_and_needs_no_file(name, monkeypatch):
    writing.FORMATS[name].write({"n": int}, [[1]], io.BytesIO())  # Imports what it needs.
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    rows = ([n, str(hash(str(n)))] for n in range(250_000))
    parts, size = writing.FORMATS[name].parts({"n": int, "text": str}, rows, ()), 0
    while size < 100_000:
        size += len(next(parts))
    assert next(rows)[0] < 150_000
    assert sum(map(len, parts)) > size


def test_json_lines_and_parquet_keep_every_cell(export):
    lines, parquet = pl.read_ndjson(export("jsonl")), pl.read_parquet(export("parquet"))
    assert list(lines["=note"]) == list(parquet["=note"]) == CELLS
    assert lines.to_dicts() == parquet.to_dicts()


def test_a_pandas_frame_keeps_its_index_and_types():
    frame = pd.DataFrame({"n": [7, 8], "stim": ["Dogs bark.", None]}, index=["x", "y"])
    scored = score_frame(frame, predictor="forest")
    assert list(scored.index) == ["x", "x", "y"]
    assert scored.n.dtype == frame.n.dtype
    assert list(scored.word[:2]) == ["Dogs", "bark."]
    assert pd.isna(scored.pred_trt_ms["y"])
    assert list(frame.columns) == ["n", "stim"]


def test_a_polars_frame_comes_back_as_one():
    frame = pl.DataFrame({"place": [10.0, 2.0], "form": ["bark.", "Dogs"]})
    scored = score_frame(frame, "en", "forest", columns={"word": "form", "position": "place"})
    assert scored.select(frame.columns).equals(frame)
    words = predict("Dogs bark.", "en", "forest")["words"]
    assert_same(numbers(scored.to_dicts(), "pred_"), numbers(words)[::-1])
