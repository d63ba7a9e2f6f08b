"""Joins a table's rows with their results: the user's cells first, then ours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from predictor.measures import MEASURES
from predictor.options import NATIVE
from predictor.result import COVARIATES, Result
from predictor.tables.corpus import Corpus
from predictor.tables.limits import MAX_REPEATED_CHARACTERS
from predictor.tables.observations import Observations, area_value
from predictor.tables.passages import Entry
from predictor.tables.regions import Marking, marks_critical, named_segments
from predictor.tables.table import ColumnTypes
from predictor.tables.table_scoring import EMPTY, ScoredBlock

_NO_WORD = "There is no word here."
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


def _residual_column(measure: str) -> str:
    return "residual_ms" if measure == "trt_ms" else f"residual_{measure}"


class Output:
    """The columns and rows of a scored table, for a model with these fields."""

    def __init__(self, corpus: Corpus, fields: Sequence[str], model_version: str) -> None:
        self._corpus, self._fields, self._model = corpus, fields, model_version
        self._blank = [None] * len(fields)
        self._last = list(_readers(corpus.readers).values())
        self._observations = Observations(corpus)
        self._is_marked = marks_critical(corpus) and not corpus.are_parts
        self._is_wide = bool(corpus.columns["condition_text"])
        is_workbook = any(it.option == "sheet" for it in corpus.table.decisions)
        self._no_word = f"{_NO_WORD} {EMPTY}" if is_workbook else _NO_WORD
        added: ColumnTypes = {
            **({"word_condition": str} if self._is_wide else {}),
            **({} if corpus.by_word else _WORD | {"word_region": str}),
            **({"word_critical": int} if self._is_marked else {}),
            **_field_columns(fields),
            **dict.fromkeys(map(_residual_column, self._observations.measures), float),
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
        residuals, note = self._residuals(entry, result)
        first = [entry.condition] * self._is_wide
        blank = [*self._blank, *residuals, result.language or None, self._model]
        unmarked = [None] * self._is_marked
        if result.problem:
            place: list[Any] = [] if self._corpus.by_word else [None, None, None]
            yield [*first, *place, *unmarked, *blank, result.problem, *self._last]
            return
        texts, scores = result["text"], [result.columns[name] for name in self._fields]
        languages = result.columns.get("language")
        critical, around, doubt = self._critical(entry, result)
        last = [self._model, entry.note or doubt or note or None, *self._last]
        if self._corpus.by_word:
            words = result.words_in(entry.segments.start, entry.segments.stop)
            if len(words) == 1:
                values = [column[words[0]] for column in scores]
            elif words:
                values = [area_value(name, result, words) for name in self._fields]
            else:
                yield [*blank, self._no_word, *self._last]
                return
            yield [
                *values,
                *residuals,
                languages[words[0]] if languages else result.language,
                *last,
            ]
            return
        for segment, name in named_segments(self._corpus, entry):
            words = result.words_in(segment, segment + 1)
            for n in words:
                place = [texts[n], n + 1, name or around.get(n)]
                place += [int(n in critical)] * self._is_marked
                values = [column[n] for column in scores]
                language = languages[n] if languages else result.language
                yield [*first, *place, *values, *residuals, language, *last]
            if not words:
                yield [
                    *first,
                    None,
                    None,
                    name or None,
                    *unmarked,
                    *blank,
                    self._no_word,
                    *self._last,
                ]

    def _critical(self, entry: Entry, result: Result) -> tuple[set[int], dict[int, str], str]:
        """A text's critical words, each word's region around them, and why there are none."""
        if not self._is_marked:
            return set(), {}, ""
        marking = Marking().add(self._corpus, entry)
        words, doubt = marking.critical_words(result)
        regions = marking.regions(result, words) if words else []
        return set(words), {n: name for name, its in regions for n in its}, doubt

    def _residuals(self, entry: Entry, result: Result) -> tuple[list[float | None], str]:
        if not (measures := self._observations.measures):
            return [], ""
        observed, note = self._observations.observed(entry)
        words = self._observations.words(entry, result)
        residuals: list[float | None] = []
        for name in measures:
            predicted = (
                self._observations.predicted(name, result, words) if name in observed else None
            )
            decimals = MEASURES[name].decimals
            residuals.append(round(observed[name] - predicted, decimals) if predicted else None)
        return residuals, note
