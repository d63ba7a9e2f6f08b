"""Scores a pandas or polars frame."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from predictor.languages import language_code
from predictor.models.base import PREDICTORS, load_model
from predictor.tables.cells import as_cell
from predictor.tables.output import Output
from predictor.tables.passages import Corpus
from predictor.tables.reading import Row, Table
from predictor.tables.results import score_corpus, score_passages
from predictor.tables.roles import IGNORED, Choices, guess_roles

Frame = TypeVar("Frame")


def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str = PREDICTORS[0],
    *,
    columns: Choices | None = None,
    model: Path | str | None = None,
    exact: bool = False,
) -> Frame:
    """A frame of the same kind: the given rows, types and index, with the predictions added.

    A row that holds a text becomes a row for each of its words. `columns` gives column names
    by role, such as `{"text": "stimulus"}`, where the usual names do not say enough.
    """
    import narwhals as nw

    given = nw.from_native(cast(Any, frame), eager_only=True)
    header = [str(name) for name in given.columns]
    roles = guess_roles(Table("the frame", header), columns)
    cells = [
        [""] * len(given) if role == IGNORED else _cells(column)
        for role, column in zip(roles, given.iter_columns(), strict=True)
    ]

    def rows() -> Iterator[Row]:
        return enumerate(map(list, zip(*cells, strict=True)), 1)

    corpus = Corpus(Table("the frame", header, rows), roles, language_code(language))
    loaded = load_model(predictor, model, exact)
    output = Output(corpus, loaded.version)
    sources, added = [], []
    for block, results in score_corpus(partial(score_passages, loaded), corpus):
        for entry in block.entries:
            for row in output.added(entry, results):
                sources.append(entry.index)
                added.append(tuple(row))  # The collector stops looking at a tuple of numbers.

    types = {str: nw.String(), int: nw.Float64(), float: nw.Float64()}
    ours = zip(list(output.columns.items())[len(header) :], zip(*added, strict=True), strict=True)
    series = [
        nw.new_series(name, list(values), types[kind], backend=given.implementation)
        for (name, kind), values in ours
    ]
    return cast(Frame, given[sources].with_columns(series).to_native())


def _cells(column: Any) -> list[str]:
    missing = column.is_null().to_list()
    return ["" if null else as_cell(v) for v, null in zip(column.to_list(), missing, strict=True)]
