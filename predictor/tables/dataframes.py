"""Pandas and polars frames as tables, and back again with their predictions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from predictor.models.model import Model
from predictor.options import Options
from predictor.tables.cells import as_cell
from predictor.tables.insights import Insights, as_table
from predictor.tables.output import Output
from predictor.tables.passages import Corpus
from predictor.tables.roles import IGNORED, ColumnRoles, guess_roles
from predictor.tables.table import ColumnTypes, Row, Table, WordList
from predictor.tables.table_scoring import score_corpus, score_passages

_NAME = "the frame"


def frame_corpus(frame: Any, columns: ColumnRoles | None, options: Options) -> Corpus:
    """The frame as a corpus. A column of lists holds a text in each cell, whatever its name."""
    import narwhals as nw

    given = nw.from_native(frame, eager_only=True)
    header = [str(name) for name in given.columns]
    roles = guess_roles(Table(_NAME, header), columns)
    cells = [
        [""] * len(given) if role == IGNORED else _cells(column)
        for role, column in zip(roles, given.iter_columns(), strict=True)
    ]
    for number, role in enumerate(roles):
        if role == "word" and any(isinstance(cell, WordList) for cell in cells[number]):
            roles[number] = "text"

    def rows() -> Iterator[Row]:
        return enumerate(map(list, zip(*cells, strict=True)), 1)

    return Corpus(Table(_NAME, header, rows), roles, options)


def scored_frame(
    frame: Any, corpus: Corpus, model: Model, summarise: bool
) -> tuple[Any, dict[str, Any]]:
    """The frame with its predictions, and its summary tables if they are asked for."""
    import narwhals as nw

    given = nw.from_native(frame, eager_only=True)

    def series(columns: ColumnTypes, rows: Iterable[Sequence[Any]], whole: Any) -> list[Any]:
        types = {str: nw.String(), int: whole, float: nw.Float64()}
        return [
            nw.new_series(name, list(values), types[kind], backend=given.implementation)
            for (name, kind), values in zip(columns.items(), zip(*rows, strict=True), strict=True)
        ]

    output, insights = Output(corpus, model.fields, model.version), Insights(corpus)
    scored = score_corpus(partial(score_passages, model), corpus)
    sources, added = [], []
    for block, results in insights.watch(scored) if summarise else scored:
        for entry in block.entries:
            for row in output.added(entry, results):
                sources.append(entry.index)
                added.append(tuple(row))  # The collector stops looking at a tuple of numbers.

    ours = dict(list(output.columns.items())[len(given.columns) :])
    summaries = {
        name: nw.from_dict({s.name: s for s in series(*as_table(records), nw.Int64())}).to_native()
        for name, records in (insights.tables() if summarise else {}).items()
    }
    # Counts are floats here, since a row that is not scored has none.
    return given[sources].with_columns(series(ours, added, nw.Float64())).to_native(), summaries


def _cells(column: Any) -> list[str]:
    missing = column.is_null().to_list()
    return ["" if null else _cell(v) for v, null in zip(column.to_list(), missing, strict=True)]


def _cell(value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return WordList.of(tuple(map(as_cell, value)))
    return as_cell(value)
