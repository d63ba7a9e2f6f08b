"""Averages a lab's report, a row for each reader and word, into the training table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.languages import get_language
from predictor.tables.cells import plain_id
from predictor.training.measurements import read_frame

_TEST_EVERY = 5


@dataclass(frozen=True)
class ReportColumns:
    reader: str = "reader"
    text: Sequence[str] = ("text_id",)
    """The columns that together name a text."""
    position: str = "word_id"
    word: str = "word"
    ffd: str = "ffd"
    trt: str = "trt"


def aggregate(
    report: Path, columns: ReportColumns, corpus: str, language: str, split: str | None = None
) -> pd.DataFrame:
    """The training table for a per-reader report.

    An empty or zero time means that the reader skipped the word.

    Unless `split` names one split for all, every fifth text is held out for testing.
    """
    strings = [columns.reader, columns.word, *columns.text]
    frame = read_frame(report, strings, [columns.position, columns.ffd, columns.trt])
    first, *others = (frame[name].map(plain_id) for name in columns.text)
    rows = pd.DataFrame(
        {
            "reader": frame[columns.reader].map(plain_id),
            "text_id": first.str.cat(others, sep="-") if others else first,
            "pos": frame[columns.position],
            "word": frame[columns.word],
            "ffd": frame[columns.ffd].replace(0, np.nan),
            "trt": frame[columns.trt].replace(0, np.nan),
        }
    )
    _check(rows, report.name)

    rows["text_number"] = rows.groupby("text_id", sort=False).ngroup()
    table = rows.groupby(["text_number", "text_id", "pos"], as_index=False).agg(
        word=("word", "first"),
        n_readers=("reader", "size"),
        n_fixated=("trt", "count"),
        p_fixated=("trt", lambda times: times.notna().mean()),
        FFDAvg=("ffd", "mean"),
        FFDStd=("ffd", "std"),
        TRTAvg=("trt", "mean"),
        TRTStd=("trt", "std"),
    )
    held_out = table.pop("text_number") % _TEST_EVERY == _TEST_EVERY - 1
    table.insert(0, "language", get_language(language).code)
    table.insert(0, "corpus", corpus)
    table["split"] = split or np.where(held_out, "test", "train")
    return table.astype({"pos": int}).round(3)


def _check(rows: pd.DataFrame, name: str) -> None:
    place = ["text_id", "pos"]
    rows = rows.assign(word=rows.word.str.normalize("NFC"))
    faults = {
        "the word's position is not a whole number": rows.pos % 1 != 0,
        "a time is negative": (rows.ffd < 0) | (rows.trt < 0),
        "the first fixation is longer than the total time; are the columns swapped?": (
            rows.ffd > rows.trt.fillna(0) + 1
        ),
        "this reader already has a row for this text and position; name every column that "
        "tells texts apart": rows.duplicated(["reader", *place]),
        "another reader has a different word at this text and position; name every column "
        "that tells texts apart": rows.word != rows.groupby(place).word.transform("first"),
    }
    for fault, where in faults.items():
        if where.any():
            raise InputError(f"{name}, line {where.idxmax()}: {fault}")
