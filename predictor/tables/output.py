"""Joins a table's rows with their results: the user's cells first, then ours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

from predictor.options import NATIVE
from predictor.result import COVARIATES, Result
from predictor.tables.cells import is_missing, may_be_thousands, parse_number, short_label
from predictor.tables.limits import MAX_REPEATED_CHARACTERS
from predictor.tables.passages import Corpus, Entry
from predictor.tables.table import ColumnTypes
from predictor.tables.table_scoring import ScoredBlock

_WORD: ColumnTypes = {"word": str, "word_number": int}
_ABOUT: ColumnTypes = {"pred_language": str, "pred_model": str, "pred_note": str}


def _field_columns(fields: Iterable[str]) -> ColumnTypes:
    """The columns that a model's fields have in a table."""
    return {
        f"{'word' if name in COVARIATES else 'pred'}_{name}": COVARIATES.get(name, float)
        for name in fields
    }


def _readers(readers: str) -> dict[str, str]:
    """The last column and its value, in a table for other than native readers."""
    return {} if readers == NATIVE else {"pred_readers": readers}


def word_table(
    result: Result, fields: Sequence[str], model_version: str, readers: str
) -> tuple[ColumnTypes, Iterator[list[Any]]]:
    """A single text's columns and rows, under the names that a scored table has."""
    columns = result["text"], *(result[name] for name in fields), result.word_languages()
    words = enumerate(zip(*columns, strict=True), 1)
    last = [model_version, None, *_readers(readers).values()]
    rows = ([word, number, *values, *last] for number, (word, *values) in words)
    return _WORD | _field_columns(fields) | _ABOUT | dict.fromkeys(_readers(readers), str), rows


def observed_ms(corpus: Corpus, entry: Entry) -> float | None:
    """A row's observed time, or None for a skipped word, which eye trackers write as zero."""
    cell = corpus.label(entry, "observed")
    value = None if may_be_thousands(cell) else parse_number(cell)
    return value if value and value > 0 else None


def observed_problem(corpus: Corpus, entry: Entry) -> str | None:
    cell = corpus.label(entry, "observed")
    if is_missing(cell) or observed_ms(corpus, entry) or parse_number(cell) == 0:
        return None
    return "The observed time is not clearly a time, and is not compared. Write it like 1234.5."


def predicted_ms(corpus: Corpus, entry: Entry, result: Result) -> float | None:
    """What a row's observed time is set against: its word's TRT, or its words' expected time."""
    return result.total("trt_ms" if corpus.by_word else "expected_ms", entry.segments) or None


def named_segments(corpus: Corpus, entry: Entry) -> Iterable[tuple[int, str]]:
    """Each of a row's segments with the name of its region, which is empty if there are none."""
    names: Iterable[str] = repeat("")
    if corpus.columns["region"]:
        names = repeat(corpus.label(entry, "region"))
    elif len(corpus.columns["text"]) > 1:
        names = (short_label(corpus.table.header[n]) for n in corpus.columns["text"])
    elif entry.passage and not corpus.by_word and len(entry.passage.segments) > 1:
        names = (str(segment + 1) for segment in entry.segments)
    return zip(entry.segments, names, strict=False)


class Output:
    """The columns and rows of a scored table, for a model with these fields."""

    def __init__(self, corpus: Corpus, fields: Sequence[str], model_version: str) -> None:
        self._corpus, self._fields, self._model = corpus, fields, model_version
        self._blank = [None] * len(fields)
        self._last = list(_readers(corpus.readers).values())
        self._residuals = bool(corpus.columns["observed"])
        added = {
            **({} if corpus.by_word else _WORD | {"word_region": str}),
            **_field_columns(fields),
            **({"residual_ms": float} if self._residuals else {}),
            **_ABOUT,
            **dict.fromkeys(_readers(corpus.readers), str),
        }
        self.columns: ColumnTypes = {}
        copies: dict[str, int] = {}
        for name, kind in [*((title, str) for title in corpus.table.header), *added.items()]:
            # A name that is taken gets a number, so that no column is lost.
            unique = name
            while unique in self.columns:
                copies[name] = copies.get(name, 1) + 1
                unique = f"{name}_{copies[name]}"
            self.columns[unique] = kind

    def rows(self, scored: Iterable[ScoredBlock]) -> Iterator[list[Any]]:
        for block, results in scored:
            for entry in block.entries:
                cells = entry.cells
                for number, added in enumerate(self.added(entry, results)):
                    if number == 1:
                        cells = ["" if len(c) > MAX_REPEATED_CHARACTERS else c for c in cells]
                    yield cells + added

    def added(self, entry: Entry, results: Mapping[str, Result]) -> Iterator[list[Any]]:
        """Our cells for each output row of an entry. There is always at least one."""
        passage = entry.passage
        result = Result(problem=entry.problem) if passage is None else results[passage.digest]
        residual, note = [], None
        if self._residuals:
            note = observed_problem(self._corpus, entry)
            observed = observed_ms(self._corpus, entry)
            predicted = predicted_ms(self._corpus, entry, result)
            residual = [round(observed - predicted, 1) if observed and predicted else None]
        blank = [*self._blank, *residual, result.language or None, self._model]
        hidden = 3 if self._corpus.by_word else 0  # A word's row needs no word, number or region.
        if result.problem:
            yield [None, None, None, *blank, result.problem, *self._last][hidden:]
            return
        segments = [(entry.segments.start, "")] if hidden else named_segments(self._corpus, entry)
        texts, scores = result["text"], [result.columns[name] for name in self._fields]
        languages = result.columns.get("language")
        for segment, name in segments:
            region = name or None
            words = result.words_in(segment, segment + 1)
            for n in words:
                values = [column[n] for column in scores]
                about = languages[n] if languages else result.language, self._model, note
                yield [texts[n], n + 1, region, *values, *residual, *about, *self._last][hidden:]
            if not words:
                yield [None, None, region, *blank, "There is no word here.", *self._last][hidden:]
