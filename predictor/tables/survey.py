"""What only the whole of a table shows: its size, its language, and how its texts fit together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from predictor.errors import InputError
from predictor.language_names import OTHER_LANGUAGES
from predictor.languages import LANGUAGES
from predictor.tables.assembly import Copy, Extent, Place, assemble, lacking_words
from predictor.tables.choices import Decision, counted
from predictor.tables.entries import Entries
from predictor.tables.limits import (
    CELL_WEIGHT,
    MAX_REPEATED_CHARACTERS,
    MAX_TEXT_ROWS,
    WEIGHT_A_WORD,
    Limits,
)
from predictor.tables.passages import Entry
from predictor.text.usual_languages import usual_languages

_LANGUAGE_TEXTS, _ROWS_A_TEXT = 150, 12


@dataclass
class Survey:
    """A trial is one reader's rows of one text. It is known here by the index of its last row."""

    words: int = 0
    last_rows: list[int] = field(default_factory=list)
    """The trials, if texts have several rows."""
    wholes: list[Copy] = field(default_factory=list)
    """The texts that some trial has only a part of."""
    whole_of: dict[int, int] = field(default_factory=dict)
    """The place in `wholes` of each such trial's text."""
    moves: dict[int, list[tuple[Place, Place]]] = field(default_factory=dict)
    """Where a trial's places are in that text, if a line break has shifted them."""
    incomplete: list[int] = field(default_factory=list)
    """The trials whose text still lacks words."""
    languages: dict[str, list[str]] = field(default_factory=dict)
    """The usual languages of the rows that name none."""
    decisions: list[Decision] = field(default_factory=list)


@dataclass(slots=True)
class _Trial:
    text_key: int
    rows: int = 0
    last_row: int = 0


def survey(entries: Entries, language: str, limits: Limits) -> Survey:
    """Read a whole table, so that a bad one fails at once. `language` is the one that was named."""
    table, found = entries.table, Survey()
    trials: dict[int, _Trial] = {}
    sample = _EvenSample(_ROWS_A_TEXT if entries.are_parts else 1)
    rows = line = 0
    for entry in _within_limits(entries, limits):
        found.words += entry.words
        rows, line = rows + (entry.line != line), entry.line
        if sample.wants(entry.index) and not entries.language_of(entry.cells):
            sample.add(entry)
        if entries.are_parts:
            if not (trial := trials.get(key := entries.trial_key(entry.cells))):
                trial = trials[key] = _Trial(entries.text_key(entry.cells))
            trial.rows, trial.last_row = trial.rows + 1, entry.index
            if trial.rows > MAX_TEXT_ROWS:
                raise InputError(
                    f"{table.name}, line {line}: one text has over {MAX_TEXT_ROWS:,} "
                    "rows. Add a `text_id` column that tells the texts apart."
                )
    found.languages = usual_languages(sample.texts())
    passed = " and ".join(counted(n, kind) for kind, n in table.passed_over.items())
    found.decisions = [
        Decision("Rows", f"{rows:,}" + f"; passed over: {passed}" * bool(passed)),
        Decision("Language", _language_said(entries, language, found.languages), "language"),
    ]
    if trials:
        found.last_rows = sorted(trial.last_row for trial in trials.values())
        _put_together(entries, found, list(trials.values()))
    return found


def _within_limits(entries: Entries, limits: Limits) -> Iterator[Entry]:
    name, words, weight = entries.table.name, 0, 0
    if max(map(len, entries.table.header)) > MAX_REPEATED_CHARACTERS:
        raise InputError(
            f"{name} has a column name of over {MAX_REPEATED_CHARACTERS:,} characters. Shorten it."
        )
    for entry in entries:
        words += entry.words
        weight += entry.words * CELL_WEIGHT * len(entry.cells)
        if entry.words > 1:
            repeated = (n for n in map(len, entry.cells) if n <= MAX_REPEATED_CHARACTERS)
            weight += entry.words * sum(repeated)
        if weight > WEIGHT_A_WORD * limits.words:
            raise InputError(
                f"{name}, line {entry.line}: with its columns repeated for every word, "
                "the result would be too large. Remove columns, or split it up."
            )
        if words > limits.words:
            raise InputError(
                f"{name}, line {entry.line}: the table is over the limit of "
                f"{limits.words:,} words. Split it up."
            )
        yield entry


class _EvenSample:
    """Runs of rows from all over a table, of which every other one is dropped as they pile up."""

    def __init__(self, run: int) -> None:
        self._run, self._stride = run, 1
        self._held: list[tuple[int, str]] = []

    def wants(self, index: int) -> bool:
        return not index // self._run % self._stride

    def add(self, entry: Entry) -> None:
        self._held.append((entry.index, " ".join(entry.own[:50])[:400]))
        if len(self._held) > _LANGUAGE_TEXTS * self._run:
            self._stride *= 2
            self._held = [held for held in self._held if self.wants(held[0])]

    def texts(self) -> list[str]:
        runs = groupby(self._held, lambda held: held[0] // self._run)
        return [" ".join(text for _, text in run) for _, run in runs]


def _language_said(entries: Entries, named: str, usual: dict[str, list[str]]) -> str:
    codes = dict.fromkeys(code for codes in usual.values() for code in codes)
    names = [LANGUAGES[it].name if it in LANGUAGES else OTHER_LANGUAGES.get(it, it) for it in codes]
    said = "detected for each text"
    if named:
        said = f"{LANGUAGES[named].name}, as chosen"
    elif names:
        said = (
            f"{' and '.join(names)}, detected for the table; a text clearly in another keeps that"
        )
    return f"from its column, or else {said}" if entries.columns["language"] else said


def _put_together(entries: Entries, found: Survey, trials: Sequence[_Trial]) -> None:
    """Complete each trial from the other readers' rows, and find those that still lack words."""
    has_readers = bool(entries.columns["participant"])
    if entries.reading.order is not None and (entries.by_word or has_readers):
        _complete(entries, found, Counter(trial.text_key for trial in trials))
    elif has_readers and entries.item_columns:
        # Without numbers, nothing tells a removed row from a shorter version of the text.
        longest = {it.text_key: it.rows for it in sorted(trials, key=lambda it: it.rows)}
        found.incomplete = [it.last_row for it in trials if it.rows < longest[it.text_key]]
    said = counted(len(trials), "trial" if has_readers else "text")
    if lacking := len(found.whole_of) - len(found.moves):
        said += f"; {lacking:,} completed from the table's other rows"
    if found.moves:
        said += f"; {len(found.moves):,} lined up with the others after a word broken at a hyphen"
    if found.incomplete:
        said += f"; words are still missing from {len(found.incomplete):,}"
        said += ", which a column of word numbers could fill in" * (entries.reading.order is None)
    found.decisions.append(Decision("Texts", said, "columns"))


def _complete(entries: Entries, found: Survey, trials_by_key: Counter[int]) -> None:
    extents: dict[int, Extent] = {}
    copies: dict[tuple[int, Copy], list[int]] = {}
    partial: set[int] = set()
    parts: dict[Any, Any] = {}  # Readers' copies share their words, to save memory.
    for entry, trial, _ in entries.trials(found.last_rows):
        if trial and (copy := entries.copy_of(trial)[0]):
            stated = _from_sentence(entries, entry, copy)
            if trials_by_key[key := entries.text_key(entry.cells)] > 1 or stated != copy:
                stated = tuple([parts.setdefault(part, part) for part in stated])
                copies.setdefault((key, stated), []).append(entry.index)
                if stated != copy:
                    partial.add(entry.index)
            else:
                extents[entry.index] = Extent.of(copy)
    numbers: dict[Copy, int] = {}
    wholes = assemble(list(copies), has_ids=bool(entries.item_columns))
    for ((_, copy), last_rows), (whole, moves) in zip(copies.items(), wholes, strict=True):
        extents |= dict.fromkeys(last_rows, Extent.of(whole))
        if moves:
            found.moves |= {last_row: list(moves.items()) for last_row in last_rows}
        for last_row in last_rows:
            if whole != copy or last_row in partial:
                found.whole_of[last_row] = numbers.setdefault(whole, len(numbers))
    found.wholes = list(numbers)
    lacking = lacking_words(extents.values())
    found.incomplete = [last_row for last_row, extent in extents.items() if extent in lacking]


def _from_sentence(entries: Entries, entry: Entry, copy: Copy) -> Copy:
    """A trial's copy, with all its words if a column beside them spells the sentence out."""
    sentence = copy[0][0][0]
    for column in entries.columns["sentence"] if entries.by_word else ():
        words = entries.reading.marks.spaced(entry.cells[column]).replace("|", " ").split()
        for first in (1, 0):
            stated = tuple(((sentence, n), (word,)) for n, word in enumerate(words, first))
            if {*copy} < {*stated}:
                return stated
    return copy
