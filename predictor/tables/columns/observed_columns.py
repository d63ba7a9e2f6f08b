"""The columns with observed measures, and how their numbers are written."""

from statistics import median

from predictor.measures import MEASURES
from predictor.tables.cells import parse_number
from predictor.tables.columns.draft import Draft, titles
from predictor.tables.columns.number_format import (
    UNIT_FACTORS,
    NumberFormat,
    decimal_marks,
    time_unit,
)
from predictor.tables.columns.roles import IGNORED, ROLES, TARGETS, names_any_time
from predictor.tables.columns.sample import Column, word_count
from predictor.tables.columns.target_columns import is_flag
from predictor.tables.columns.text_columns import TEXTS

_OBSERVED = [name for name, role in ROLES.items() if role.measure]
_SLOWEST_TARGET_MS = 1000
"""The most that a critical word's usual time is. A whole sentence takes longer."""


def find_observed(draft: Draft, shape: str) -> tuple[dict[str, NumberFormat], bool]:
    """The format of each observed role that is compared, and whether it is the critical word's."""
    _drop_false_names(draft, shape)
    texts = [column.cells for column in draft.having("word", "text")]
    columns = {role: found[0] for role in _OBSERVED if (found := draft.having(role))}
    if not columns or not texts:
        if columns:
            draft.say("Not compared", f"{titles(columns.values())}, as a row has no one text")
        return {}, False
    marks = decimal_marks(cell for column in columns.values() for cell in column.cells)
    words = [_count(" ".join(cells)) for cells in zip(*texts, strict=True)]
    on_target = shape == TEXTS and _is_on_target(draft, columns)
    formats: dict[str, NumberFormat] = {}
    said = []
    for role, column in columns.items():
        measure, unit = MEASURES[ROLES[role].measure], None
        if measure.unit == "ms" and not measure.is_sd:
            counts = [1] * len(words) if on_target or role == "observed_ffd" else words
            unit = draft.choices.units or time_unit(column.cells, counts)
            # A region's first-pass times need not grow with its words.
            unit = unit or (None if shape == TEXTS else time_unit(column.cells, [1] * len(words)))
            if not unit:
                reason = f"{titles([column])}, whose values are no usual times in ms or in s"
                draft.say("Not compared", reason, "units")
                continue
        elif measure.is_sd:
            means = [
                it for name, it in formats.items() if ROLES[name].measure == measure.relative_to
            ]
            if not means:
                continue
            unit = "s" if means[0].ms == UNIT_FACTORS["s"] else None
        elif measure.unit == "probability" and column.share(lambda it: (parse_number(it) or 0) > 1):
            draft.say("Not compared", f"{titles([column])}, which is no share between 0 and 1")
            continue
        formats[role] = NumberFormat(marks, UNIT_FACTORS[unit] if unit else 0)
        in_unit = {"s": ", converted from seconds", "ms": ", in ms", None: ""}[unit]
        said.append(f"{titles([column])} as {ROLES[role].meaning.partition(' ')[2]}{in_unit}")
    if said:
        whose = "; all at the critical word or region" if on_target else ""
        draft.say("Observed", "; ".join(said) + whose, "units")
    return formats, on_target


def _count(text: str) -> int:
    return max(word_count(text), len(text.split())) if len(text) > 8 else 1


def _drop_false_names(draft: Draft, shape: str) -> None:
    for column in draft.guessed(*_OBSERVED):
        unit = MEASURES[ROLES[draft.roles[column.number]].measure].unit
        has_numbers = column.share(lambda it: parse_number(it) is not None)
        # A column `GP` of 0 and 1 marks garden paths, and is no go-past time.
        if column.key == "gp" if is_flag(column) else not has_numbers:
            draft.guess(column, IGNORED)
        elif shape != TEXTS and unit == "ms" and _lasts_a_trial(draft, column):
            reason = f"{titles([column])}, which is the same for all words of a trial"
            draft.say("Not compared", reason, "columns")
            draft.guess(column, IGNORED)
    for role in _OBSERVED:
        found = draft.guessed(role)
        exact = [column for column in found if not names_any_time(column.title)] or found
        for column in found:
            if column not in exact or (column is not exact[0] and column.cells == exact[0].cells):
                draft.guess(column, IGNORED)


def _lasts_a_trial(draft: Draft, column: Column) -> bool:
    """Whether a time stays the same from word to word, as a whole trial's does."""
    ids = [it.ids for it in draft.having("item", "sentence", "condition", "participant")]
    trials = {tuple(row) for _, *row in zip(column.ids, *ids, strict=True)}
    values = set(zip(column.ids, *ids, strict=True))
    return len(set(column.ids)) > 1 and len(trials) == len(values) <= len(column.cells) / 3


def _is_on_target(draft: Draft, columns: dict[str, Column]) -> bool:
    """Whether the measures on a sentence's row are those of its critical word, by their size."""
    if not (draft.having(*TARGETS) or draft.choices.critical_region):
        return False
    if "observed" not in columns or len(columns) > 1:
        return True
    usual = median([t for cell in columns["observed"].filled if (t := parse_number(cell))] or [0])
    return (usual * 1000 if usual < 40 else usual) < _SLOWEST_TARGET_MS
