"""Pandas and polars frames as tables, and back again with their predictions."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from predictor.models.model import Model
from predictor.options import Options
from predictor.tables.cells import as_cell
from predictor.tables.choices import Choices
from predictor.tables.columns.roles import IGNORED
from predictor.tables.columns.sample import sample_size
from predictor.tables.columns.understanding import understand
from predictor.tables.corpus import Corpus
from predictor.tables.insights import Insights, as_table
from predictor.tables.output import Output
from predictor.tables.table import ColumnTypes, Table, WordList
from predictor.tables.table_scoring import score_corpus, score_passages


def frame_corpus(frame: Any, choices: Choices, options: Options) -> Corpus:
    """The frame as a corpus. Only the columns that have a role are turned into text whole."""
    import narwhals as nw

    given = nw.from_native(frame, eager_only=True)
    header = [str(name) for name in given.columns]

    def table(cells: list[list[str]]) -> Table:
        return Table("the frame", header, lambda: enumerate(map(list, zip(*cells, strict=True)), 1))

    top = given.head(sample_size(len(header)))
    reading = understand(table(list(map(_cells, top.iter_columns()))), choices)
    cells = [
        [""] * len(given) if role == IGNORED else _cells(column)
        for role, column in zip(reading.roles, given.iter_columns(), strict=True)
    ]
    return Corpus(table(cells), reading, options)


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

    output = Output(corpus, model.fields, model.version)
    insights = Insights(corpus, only_verdicts=not summarise)
    scored = score_corpus(partial(score_passages, model), corpus)
    sources, added = [], []
    for block, results in insights.watch(scored):
        for entry in block.entries:
            for row in output.added(entry, results):
                sources.append(entry.line - 1)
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
