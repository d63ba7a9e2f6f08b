"""Reads a lab's report, a row for each reader and word, and lines its readers' texts up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import regex

from predictor.errors import InputError
from predictor.tables.assembly import Copy, Extent, assemble, lacking_words
from predictor.tables.cells import name_key, plain_id
from predictor.tables.choices import Choices, Decision, Question, UnclearError, counted, quoted
from predictor.tables.columns.roles import names_trial
from predictor.tables.columns.understanding import Reading, understand
from predictor.tables.files.reading import open_table
from predictor.tables.table import Table
from predictor.text.alignment import stretches
from predictor.training.measurements import frame_of
from predictor.training.report_columns import COLUMNS, MEASURED

_TIMES = ("ffd", "trt", "gaze", "go_past")
_BREAKS = regex.compile(r"[\s\p{Pd}\u00ad]")

Version = tuple[tuple[float, str], ...]
"""A text as one reader has it: positions with their words."""


class Report(NamedTuple):
    rows: pd.DataFrame
    """A column for each of COLUMNS that the report has, indexed by line."""
    decisions: list[Decision]


def read_report(path: Path, chosen: Mapping[str, str], choices: Choices) -> Report:
    """The report, with the columns that are chosen by name and those that are found."""
    named = {key: it.split(",") if key == "text" else [it] for key, it in chosen.items()}
    choices = replace(choices, columns={COLUMNS[key].role: names for key, names in named.items()})
    with open_table(path, choices) as table:
        reading = understand(table, choices)
        names = _column_names(table, reading, named)
        single = {key: its[0] for key, its in names.items() if key != "text"}
        numbers = [name for key, name in single.items() if key in ("position", *MEASURED)]
        ms = {
            single[key]: reading.observed[COLUMNS[key].role].ms for key in _TIMES if key in single
        }
        frame = frame_of(table, [single["reader"], single["word"], *names["text"]], numbers, ms)
    first, *others = (frame[name].map(plain_id) for name in names["text"])
    rows = pd.DataFrame({key: frame[name] for key, name in single.items()}).assign(
        reader=frame[single["reader"]].map(plain_id),
        spelling=frame[single["word"]],
        word=frame[single["word"]].str.normalize("NFC"),
        text=first.str.cat(others, sep="-") if others else first,
    )
    _check(rows, path.name)
    if "text" not in chosen and names_trial(names["text"][0]):
        rows = _named_by_words(rows)
    lined_up = pd.concat(_lined_up(text, path.name) for _, text in rows.groupby("text", sort=False))
    found = ", ".join(f"{key} = {' + '.join(its)}" for key, its in names.items())
    decisions = [
        *table.decisions,
        Decision("Found", f"{lined_up.text.nunique():,} text(s), from the columns {found}."),
        *(it for it in reading.decisions if it.about in ("Observed", "Not compared")),
        *_losses(table, rows, lined_up),
    ]
    return Report(
        lined_up, [it._replace(option="") if it.option == "columns" else it for it in decisions]
    )


def _column_names(
    table: Table, reading: Reading, named: dict[str, list[str]]
) -> dict[str, list[str]]:
    def having(*roles: str) -> list[str]:
        return [
            name for name, role in zip(table.header, reading.roles, strict=True) if role in roles
        ]

    trials = [name for name in table.header if names_trial(name)]
    text_ids = [name for name in table.header if name_key(name) == "textid"]
    found = {key: having(column.role) for key, column in COLUMNS.items()}
    found["reader"] = [name for name in found["reader"] if name not in trials][:1]
    found["text"] = text_ids[:1] or trials[:1] or having("item", "condition") or having("sentence")
    # Other programs define first-pass measures in their own ways, so one who names any names all.
    for key in MEASURED if named.keys() & MEASURED else ():
        found[key] = [it for it in found[key] if name_key(it).startswith(("ia", name_key(key)))]
    found |= named
    for key, column in COLUMNS.items():
        option = f"--{key.replace('_', '-')}"
        if (not found[key] and key not in MEASURED) or (key != "text" and found[key][1:]):
            raise InputError(
                f"In {table.name}, name with {option} the column for {column.meaning}. "
                + table.listing()
            )
        if key in _TIMES and found[key] and column.role not in reading.observed:
            text = f"In {table.name}, {quoted(found[key])} has no usual times in ms or in s."
            raise UnclearError(Question(text, "units", ["ms", "s"]))
    if not any(found[key] for key in MEASURED):
        options = ", ".join(f"--{key.replace('_', '-')}" for key in MEASURED)
        raise InputError(
            f"Name a measure in {table.name}, with any of {options}. {table.listing()}"
        )
    if reading.has_areas:
        raise InputError(
            f"The interest areas of {table.name} hold several words, and a model learns from "
            "single words. Export the report with an area for each word."
        )
    return {key: names for key, names in found.items() if names}


def _losses(table: Table, rows: pd.DataFrame, kept: pd.DataFrame) -> Iterator[Decision]:
    for kind, count in table.passed_over.items():
        yield Decision("Passed over", counted(count, kind))
    if len(lost := rows.index.difference(kept.index)):
        said = (
            f"{len(lost):,} row(s) are left out, from line {min(lost)} on, where a reader's word "
            "is broken differently from the others'."
        )
        yield Decision("Left out", said)
    words = kept.drop_duplicates(["text", "position"])
    extents = {str(name): Extent.of(_copy(text)) for name, text in words.groupby("text")}
    lacking = lacking_words(extents.values())
    if names := [name for name, extent in extents.items() if extent in lacking]:
        yield Decision("Incomplete", f"words seem to be missing from the texts {quoted(names)}")


def _copy(rows: pd.DataFrame) -> Copy:
    places = sorted(zip(rows.position, rows.word, strict=True))
    return tuple(((0, position), (word,)) for position, word in places)


def _check(rows: pd.DataFrame, name: str) -> None:
    measured = rows.reindex(columns=MEASURED)
    faults = {
        "the word's position is not a whole number": rows.position % 1 != 0,
        "a time or a count is negative": (measured < 0).any(axis=1),
        "a skip or a regression is neither 0 nor 1": (measured[["skip", "regression"]] > 1).any(
            axis=1
        ),
        "there is a first fixation but no total time": (
            (measured.ffd > 0) & measured.trt.isna() & ("trt" in rows)
        ),
        "the first fixation is longer than the total time; are the columns swapped?": (
            measured.ffd > measured.trt + 1
        ),
        "the gaze duration is longer than the go-past time; are the columns swapped?": (
            (measured.gaze > measured.go_past + 1) & (measured.go_past > 0) & (measured.skip != 1)
        ),
        "this reader already has a row for this text and position; name every column that "
        "tells texts apart": rows.duplicated(["reader", "text", "position"]),
    }
    for fault, where in faults.items():
        if where.any():
            raise InputError(f"{name}, line {where.idxmax()}: {fault}")


def _named_by_words(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with their trials' texts numbered by their words, as trials differ in order."""
    trials = rows.groupby(["reader", "text"], sort=False)
    wholes = assemble([(None, _copy(trial)) for _, trial in trials], has_ids=False)
    letters = [_letters([word for _, (word,) in whole]) for whole, _ in wholes]
    numbers = pd.factorize(pd.Series(letters))[0] + 1
    # Someone who reads a text twice counts as two readers.
    return rows.assign(
        text=numbers[trials.ngroup()].astype(str), reader=rows.reader + " " + rows.text
    )


def _letters(words: "pd.Series[str] | list[str]") -> str:
    return str(_BREAKS.sub("", "".join(words)))


def _lined_up(text: pd.DataFrame, name: str) -> pd.DataFrame:
    """One text's rows at the positions that most readers agree on.

    A word that the end of a line broke for one reader shifts all of that reader's later positions.
    """
    if (text.groupby("position").word.nunique() == 1).all():
        return text
    votes = Counter(zip(text.position, text.word, strict=True))
    readings = [rows for _, rows in text.sort_values("position").groupby("reader", sort=False)]

    def version(rows: pd.DataFrame) -> Version:
        return tuple(zip(rows.position, rows.word, strict=True))

    readings.sort(key=lambda rows: -sum(votes[pair] - 1 for pair in version(rows)))
    agreed: dict[float, str] = {}
    kept: list[pd.DataFrame] = []
    differing: list[pd.DataFrame] = []
    for rows in readings:
        agrees = all(agreed.get(position, word) == word for position, word in version(rows))
        (kept if agrees else differing).append(rows)
        agreed.update(version(rows) if agrees else ())
    positions = sorted(agreed)
    words = [agreed[position] for position in positions]
    for rows in differing:
        for theirs, ours, same in stretches(list(rows.word), words):
            if same:
                kept.append(rows.iloc[theirs].assign(position=positions[ours]))
            elif _letters(rows.word.iloc[theirs]) not in _letters(words[ours]):
                raise InputError(
                    f"{name}, line {rows.index[theirs.start]}: another reader has a different word "
                    "at this text and position; name every column that tells texts apart"
                )
    return pd.concat(kept)
