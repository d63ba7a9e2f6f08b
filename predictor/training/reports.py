"""Reads a lab's report, a row for each reader and word, and lines its readers' texts up."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import regex

from predictor.errors import InputError
from predictor.tables.cells import name_key, plain_id
from predictor.tables.reading import open_table
from predictor.text.alignment import stretches
from predictor.training.measurements import read_frame
from predictor.training.report_columns import COLUMNS, MEASURED

_TRIAL = "TRIAL_INDEX"
_BREAKS = regex.compile(r"[\s\p{Pd}\u00ad]")

Version = tuple[tuple[float, str], ...]
"""A text as one reader has it: positions with their words."""


class Report(NamedTuple):
    rows: pd.DataFrame
    """A column for each of COLUMNS that the report has, indexed by line."""
    names: dict[str, list[str]]
    """The report's own names for them."""
    notes: list[str]


def read_report(path: Path, chosen: Mapping[str, str]) -> Report:
    """The report, with the columns that are chosen by name and those that have a usual name."""
    names = _column_names(path, chosen)
    single = {role: its[0] for role, its in names.items() if role != "text"}
    numbers = [name for role, name in single.items() if role in ("position", *MEASURED)]
    frame = read_frame(path, [single["reader"], single["word"], *names["text"]], numbers)
    first, *others = (frame[name].map(plain_id) for name in names["text"])
    rows = pd.DataFrame({role: frame[name] for role, name in single.items()}).assign(
        reader=frame[single["reader"]].map(plain_id),
        spelling=frame[single["word"]],
        word=frame[single["word"]].str.normalize("NFC"),
        text=first.str.cat(others, sep="-") if others else first,
    )
    _check(rows, path.name)
    if "text" not in chosen and names["text"] == [_TRIAL]:
        rows = _named_by_words(rows, path.name)
    lined_up = pd.concat(_lined_up(text, path.name) for _, text in rows.groupby("text", sort=False))
    lost = rows.index.difference(lined_up.index)
    note = (
        f"{len(lost):,} row(s) are left out, from line {min(lost, default=0)} on, where a reader's "
        "word is broken differently from the others'."
    )
    return Report(lined_up, names, [note] * bool(len(lost)))


def _column_names(path: Path, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    named = {role: it.split(",") if role == "text" else [it] for role, it in chosen.items()}
    usual = {
        role: [*column.names.split(), *[_TRIAL] * (role == "text")]
        for role, column in COLUMNS.items()
    }
    expected = [name for role in COLUMNS for name in named.get(role, usual[role])]
    with open_table(path, expected) as table:
        held, listing = set(map(name_key, table.header)), table.listing()
    taken = {name_key(name) for names in named.values() for name in names}
    found = {
        role: named.get(role) or [name for name in names if name_key(name) in held - taken][:1]
        for role, names in usual.items()
    }
    for role, column in COLUMNS.items():
        if not found[role] and role not in MEASURED:
            raise InputError(
                f"In {path.name}, name with --{role} the column for {column.meaning}. {listing}"
            )
    if not any(found[role] for role in MEASURED):
        options = ", ".join(f"--{role.replace('_', '-')}" for role in MEASURED)
        raise InputError(f"Name a measure in {path.name}, with any of {options}. {listing}")
    return {role: names for role, names in found.items() if names}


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


def _named_by_words(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The rows with their trials' texts numbered by their words, as trials differ in order."""
    trials = rows.sort_values("position").groupby(["reader", "text"])
    places = trials.position
    is_cut = places.transform("max") - rows.position.min() + 1 != places.transform("size")
    if is_cut.any():
        raise InputError(
            f"{name}, line {is_cut[is_cut].index.min()}: this trial lacks words, so its text is "
            "unclear. Name the columns that tell texts apart, with --text."
        )
    letters = trials.word.transform(_letters).loc[rows.index]
    # Someone who reads a text twice counts as two readers.
    return rows.assign(
        text=(pd.factorize(letters)[0] + 1).astype(str), reader=rows.reader + " " + rows.text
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
