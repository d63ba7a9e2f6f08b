"""A row's observed measures, and the predictions that each is set against."""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import prod
from typing import Any

from predictor.measures import MEASURES
from predictor.result import Result
from predictor.tables.cells import is_missing
from predictor.tables.columns.number_format import NumberFormat
from predictor.tables.columns.roles import ROLES
from predictor.tables.columns.target_columns import NO, YES
from predictor.tables.entries import Entries
from predictor.tables.passages import PIECE, Entry
from predictor.tables.regions import Marking

_UNCLEAR = "The observed time is not clearly a time, and is not compared. Write it like 1234.5."
_FIRST_PASS = ("gaze_ms", "go_past_ms", "regress_prob")
"""The measures that are taken over the readers who fixate a word in first pass."""
_SHARES = {name for name, it in MEASURES.items() if it.unit == "probability"}
_SUMMED = ("trt_ms", "gaze_ms", "go_past_ms", "fixations", "expected_ms", "length", "surprisal")


class Observations:
    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        # The same few hundred values recur down a column.
        self._columns = [
            (
                ROLES[role].measure,
                entries.columns[role][0],
                lru_cache(4096)(partial(_value, role, its)),
            )
            for role, its in entries.reading.observed.items()
        ]
        self._is_word = entries.by_word or entries.reading.observed_on_target
        measures = [measure for measure, _, _ in self._columns]
        # One reader's count of fixations also says whether there was any.
        self._counts_skips = (
            "fixations" in measures
            and "fix_prob" not in measures
            and entries.columns["participant"]
        )
        self.measures = [*dict.fromkeys(measures), *["fix_prob"] * bool(self._counts_skips)]

    def observed(self, entry: Entry) -> tuple[dict[str, float], str]:
        """A row's values by measure, and a note if one is unclear. Zero means not fixated."""
        values, note = {}, ""
        for measure, column, read in self._columns if entry.note != PIECE else ():
            if (value := read(entry.cells[column])) is None:
                continue
            if value < 0:
                note = _UNCLEAR
            elif value or measure in _SHARES:
                values[measure] = value
            if measure == "fixations" and self._counts_skips and value >= 0:
                values["fix_prob"] = float(value > 0)
        # Data Viewer gives the first run's times even where that came after a skip.
        if values.get("first_pass_prob") == 0 or values.get("fix_prob") == 0:
            values = {name: value for name, value in values.items() if name not in _FIRST_PASS}
        return values, note

    def words(self, entry: Entry, result: Result) -> Sequence[int]:
        """The words that a row's measures were taken on."""
        if self._entries.reading.observed_on_target:
            return Marking().add(self._entries, entry).critical_words(result)[0]
        return result.words_in(entry.segments.start, entry.segments.stop)

    def predicted(self, measure: str, result: Result, words: Sequence[int]) -> float | None:
        """What a measure on some words is set against. Their times allow for skipping."""
        column = result.columns.get(measure)
        if not (words and column) or (value := column[words[0]]) is None:
            return None
        if len(words) == 1 and (self._is_word or measure != "trt_ms"):
            return float(value)
        if measure == "trt_ms":
            total: float = sum(result["expected_ms"][n] for n in words)
            return total
        if measure not in _SUMMED:
            return area_value(measure, result, words)  # type: ignore[no-any-return]
        chance = "first_pass_prob" if measure in _FIRST_PASS else "fix_prob"
        if result[chance][words[0]] is None:
            return None
        expected: float = sum(result[measure][n] * result[chance][n] for n in words)
        return expected / float(area_value(chance, result, words))


def _value(role: str, numbers: NumberFormat, cell: str) -> float | None:
    """A cell's value for its measure: None if it is missing, and negative if it is unclear."""
    if is_missing(cell):
        return None
    value = numbers.read(cell)
    if ROLES[role].measure in _SHARES and (flag := cell.strip().casefold()) in YES | NO:
        value = float(flag in YES)
    if value is None or value < 0:
        return -1
    return 1 - value if role == "observed_skip" else value


def area_value(name: str, result: Result, words: Sequence[int]) -> Any:
    """A field for several words as one interest area, or None if it has no such meaning."""
    values = [result[name][n] for n in words]
    if None in values:
        return None
    if name in _SUMMED:
        return round(sum(values), 4)
    if name in ("fix_prob", "first_pass_prob"):
        return round(1 - prod(1 - value for value in values), 4)
    if name == "ffd_ms":  # Each word's, by its chance of being the first that is fixated.
        weights, left = [], 1.0
        for n in words:
            weights.append(left * result["fix_prob"][n])
            left -= weights[-1]
        return round(sum(map(prod, zip(weights, values, strict=True))) / sum(weights), 1)
    if name == "zipf":
        return round(sum(values) / len(values), 2)
    return " ".join(values) if name == "ipa" else None
