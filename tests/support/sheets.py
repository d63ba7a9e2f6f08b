"""Sheets as labs keep them, in `tests/sheets`, and the right result for each.

The sheets are model-written. Each check gets the scored rows and the summary tables as frames of
strings, from whichever interface is under test.
"""

import io

import pandas as pd
import pytest

from predictor import predict
from tests.support.needs import ROOT

SHEETS = ROOT / "tests/sheets"
CHECKS = {}


def frame(text):
    return pd.read_csv(io.StringIO(text.lstrip("\ufeff")), dtype=str, keep_default_na=False)


def right_for(*names):
    return lambda check: CHECKS.update(dict.fromkeys(names, check)) or check


def alone(text, field="trt_ms"):
    return [word[field] for word in predict(text, "en", "forest")["words"]]


def times(rows, name="pred_trt_ms"):
    return list(rows[name].astype(float))


def said(tables, about):
    return " ".join(tables["reading"].query("about == @about").decided)


def flags(tables):
    return {(row.item, row.region): row.differs_in for row in tables["confounds"].itertuples()}


def conditions(tables):
    return tables["region-means"].condition.nunique()


@right_for("one-item-two-languages.csv")
def _(rows, tables):
    assert set(rows.pred_language) == {"en"}
    assert "confounds" not in tables
    assert list(tables["checks"].outcome[:2]) == ["clear", "clear"]


@right_for("target-word.csv")
def _(rows, tables):
    targets = rows[rows.word_critical.astype(float) == 1]
    assert list(targets.word_2) == list(targets.word) == ["horse", "stoat", "piano", "viola"]
    assert times(targets)[1] == alone("The farmer saw the stoat near the old barn.")[4]
    assert flags(tables) == {("1", "critical"): "frequency", ("2", "critical"): "frequency"}


@right_for("multi-word-areas.csv", "underscores.csv")
def _(rows, tables):
    words = alone("The old farmer saw the horse near the old barn this morning.", "expected_ms")
    sums = [sum(words[start:stop]) for start, stop in [(0, 3), (3, 6), (6, 10), (10, 12)]]
    assert times(tables["regions"], "expected_ms") == pytest.approx(sums, abs=0.1)
    assert times(rows, "pred_expected_ms") == pytest.approx(sums if "IA_ID" in rows else words)


@right_for("unknown-id-column.csv")
def _(rows, tables):
    assert times(rows) == alone("The dog barked.") * 3


@right_for("lines-without-stops.txt", "list-without-header.csv")
def _(rows, tables):
    texts = list(rows[rows.word_number == "1"].iloc[:, 0])
    assert len(texts) == (4 if "text" in rows else 3)
    assert times(rows) == [time for text in texts for time in alone(text)]


@right_for("lines-with-one-blank.txt")
def _(rows, tables):
    assert len(tables["texts"]) == 2
    assert "`lines` would give a text for each line" in said(tables, "Plain text")


@right_for("linger.txt")
def _(rows, tables):
    assert " ".join(rows.word[rows.condition == "b"]) == "The farmer saw the stoat near the barn."
    assert list(tables["confounds"].texts) == ["horse | stoat"]


@right_for("unknown-factor.csv")
def _(rows, tables):
    assert flags(tables) == {("1", "2"): "length and frequency"}


@right_for("second-factor.csv")
def _(rows, tables):
    assert conditions(tables) == 4


@right_for("position-confound.csv")
def _(rows, tables):
    assert flags(tables)["1", "2"] == "position"


@right_for("padded-title.csv", "two-cell-title.xlsx")
def _(rows, tables):
    assert list(rows.columns[:3]) == ["ID", "Type", "Target sentence"]
    assert "Experiment 1" in said(tables, "Skipped")
    assert tables["checks"].message.str.contains("a factor may be missing").any()


@right_for("german-excel-with-fillers.csv")
def _(rows, tables):
    assert (set(rows.pred_language), (rows.word_number == "1").sum()) == ({"de"}, 108)
    assert (conditions(tables), said(tables, "Fillers")[:8]) == (4, "12 texts")
    assert {region for _, region in flags(tables)} == {"2", "3"}


@right_for("table-without-header.csv", "merged-items.xlsx", "codebook-sheet.xlsx")
def _(rows, tables):
    items = 2 if "column_1" in rows else 8
    assert (rows.word_number == "1").sum() == 4 * items
    assert set(flags(tables)) == {(str(n + 1), region) for n in range(items) for region in "23"}
    assert conditions(tables) == 4


@right_for("empty-region.csv", "empty-first-region.csv")
def _(rows, tables):
    assert list(tables["region-means"].region.unique()) == list("12345")
    assert set(rows.word_region[rows.word == "raced"]) == {"3"}


@right_for("critical-region-column.csv")
def _(rows, tables):
    assert list(tables["region-means"].region.unique()) == list("12345")
    assert set(rows.word_region[rows.word_critical.astype(float) == 1]) == {"3"}
    assert set(tables["balance"].region) == {"before critical", "critical"}


@right_for("trial-rt-column.txt", "sentence-beside-words.txt")
def _(rows, tables):
    assert times(rows[:1], "residual_ms")[0] == pytest.approx(245 - times(rows[:1])[0])
    assert "'IA_DWELL_TIME' as total time" in said(tables, "Observed")
    assert flags(tables) == {(item, "differing words"): "length and frequency" for item in "12"}


@right_for("readers-lack-rows.csv")
def _(rows, tables):
    whole = alone("The dog barked.")
    assert (times(rows), len(tables["texts"])) == (whole + whole[1:] * 2, 1)


@right_for("observed-in-seconds.csv")
def _(rows, tables):
    observed = rows.residual_ms.astype(float) + rows.pred_trt_ms.astype(float)
    assert list(observed) == pytest.approx([310, 420, 330, 290, 510])


@right_for(*(f"libreoffice.{ending}" for ending in ("xlsx", "xls", "ods", "csv")))
def _(rows, tables):
    firsts = rows[rows.word_number == "1"]
    assert list(firsts["item"]) == ["1", "1", "2", "2"]
    assert list(firsts.rating.drop(firsts.index[2])) == ["5.5", "0.1", "1234567"]
    assert list(firsts.checked[:2]) in (["TRUE", "FALSE"], ["1", "0"])  # The ODS holds numbers.
    assert times(rows[12:]) == alone("Zoë drew the cat at the café.") + alone(
        "Zoë drew the aardvark at the café."
    )
    assert flags(tables) == {("1", "2"): "frequency", ("2", "2"): "length and frequency"}
