"""Joins a table's rows with their results: the user's cells first, then ours."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any

from predictor.models.base import OUTPUTS
from predictor.scoring import FIELDS
from predictor.tables.cells import is_missing, may_be_thousands, parse_number, short_label
from predictor.tables.limits import MAX_REPEATED_CHARACTERS
from predictor.tables.passages import Corpus, Entry
from predictor.tables.results import Result, ScoredBlock

Columns = dict[str, type]
"""Each column's name and type. Any cell may also be None."""

_SCORES: Columns = {f"pred_{name}": float for name in OUTPUTS}
_COVARIATES: Columns = {"word_length": int, "word_zipf": float, "word_ipa": str}
_ABOUT: Columns = {"pred_language": str, "pred_model": str, "pred_note": str}
_TRT, _EXPECTED = map(FIELDS.index, ("trt_ms", "expected_ms"))
_BLANK = [None] * len(FIELDS)

WORD_COLUMNS: Columns = {"word": str, "word_number": int, **_SCORES, **_COVARIATES, **_ABOUT}


def word_rows(words: Iterable[Mapping[str, Any]], language: str, model: str) -> Iterator[list[Any]]:
    """A single text's scored words, in WORD_COLUMNS."""
    for number, word in enumerate(words, 1):
        yield [word["text"], number, *(word[name] for name in FIELDS), language, model, None]


def observed_ms(corpus: Corpus, entry: Entry) -> float | None:
    """None where the reader skipped the word, which eye trackers write as zero."""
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
    measure = _TRT if corpus.by_word else _EXPECTED
    return sum(scores[measure] for scores in result.scores_of(entry.pieces)) or None


def named_pieces(corpus: Corpus, entry: Entry) -> Iterable[tuple[int, str]]:
    """Each of a row's pieces with the name of its region, which is empty if there are none."""
    names: Iterable[str] = repeat("")
    if corpus.columns["region"]:
        names = repeat(corpus.label(entry, "region"))
    elif len(corpus.columns["text"]) > 1:
        names = (short_label(corpus.table.header[n]) for n in corpus.columns["text"])
    elif entry.passage and not corpus.by_word and len(entry.passage.pieces) > 1:
        names = (str(piece + 1) for piece in entry.pieces)
    return zip(entry.pieces, names, strict=False)


class Output:
    def __init__(self, corpus: Corpus, model_version: str) -> None:
        self._corpus, self._model = corpus, model_version
        self._residuals = bool(corpus.columns["observed"])
        added = {
            **({} if corpus.by_word else {"word": str, "word_number": int, "word_region": str}),
            **_SCORES,
            **_COVARIATES,
            **({"residual_ms": float} if self._residuals else {}),
            **_ABOUT,
        }
        self.columns: Columns = {}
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
        about: list[Any] = [result.language or None, self._model]
        note = None
        if self._residuals:
            note = observed_problem(self._corpus, entry)
            observed = observed_ms(self._corpus, entry)
            predicted = predicted_ms(self._corpus, entry, result)
            about.insert(0, round(observed - predicted, 1) if observed and predicted else None)
        hidden = 3 if self._corpus.by_word else 0  # A word's row needs no word, number or region.
        if result.problem:
            yield [None, None, None, *_BLANK, *about, result.problem][hidden:]
            return
        pieces = [(entry.pieces.start, "")] if hidden else named_pieces(self._corpus, entry)
        for piece, name in pieces:
            region = name or None
            words = result.words_of(piece)
            for n in words:
                yield [result.words[n], n + 1, region, *result.scores[n], *about, note][hidden:]
            if not words:
                yield [None, None, region, *_BLANK, *about, "There is no word here."][hidden:]
