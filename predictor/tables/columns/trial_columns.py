"""In a table with a row for each word or region, the columns that say which trial a row is in."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import accumulate, groupby, pairwise
from statistics import fmean

from predictor.tables.cells import ends_sentence, name_key, parse_number
from predictor.tables.columns.draft import Draft
from predictor.tables.columns.grouping import (
    JUDGED_GROUPS,
    MOST_FOUND,
    MOST_LEVELS,
    Groups,
    experiments_set_aside,
    find_factors,
    grouped,
    item_columns,
    label_columns,
    likeness,
    row_texts,
)
from predictor.tables.columns.roles import IGNORED
from predictor.tables.columns.sample import Column
from predictor.tables.columns.text_columns import ALIKE

_SAME = 0.97
"""The similarity from which two texts are copies."""


def find_trials(draft: Draft) -> list[Column]:
    """Give roles to the unnamed columns that number the words, or name a text, reader or level.

    Returns the columns that name each text only on its first row.
    """
    filled = []
    for item in [
        it for it in item_columns(draft) if it.cells[0] and it.cells.count("") > len(it.cells) / 2
    ][:1]:
        named = [row for row, cell in enumerate(item.cells) if cell]
        ids = draft.having("item", "sentence", "condition", "participant")
        filled = [it for it in ids if not all(it.cells) and all(it.cells[row] for row in named)]
    for column in filled:
        draft.columns[column.number] = column.filled_down()
    with experiments_set_aside(draft):
        if not _numbers_words(draft):
            _part_trials(draft)
    find_factors(draft, _versions(draft), partial(_lasts_a_trial, draft))
    return filled


def _numbers_words(draft: Draft) -> bool:
    """Try the first unnamed column that counts up within texts as their positions."""
    if draft.having("position") or not draft.having("word") or not draft.is_open("position"):
        return False
    words, before, items = row_texts(draft), list(draft.roles), item_columns(draft)
    for column in label_columns(draft):
        numbers = [parse_number(cell) or 0 for cell in column.cells] if column.is_numeric else []
        steps = [after - before for before, after in pairwise(numbers)]
        restarts = [row for row, step in enumerate(steps, 1) if step <= 0]
        if steps.count(1) > 0.6 * len(steps) and restarts and _are_starts(restarts, words, 0.7):
            draft.guess(column, "position")
            # It may count within sentences, which are then no texts of their own.
            if _part_trials(draft) and items in ([], item_columns(draft)):
                return True
            draft.roles = before
            break
    return False


def _trial_columns(draft: Draft) -> list[Column]:
    return [*item_columns(draft), *draft.having("condition", "filler", "participant", "language")]


def _lasts_a_trial(draft: Draft, column: Column) -> bool:
    rows, known = range(min(len(column.cells), 2000)), _trial_columns(draft)
    return len(grouped(rows, [*known, column])) == len(grouped(rows, known))


def _places(draft: Draft) -> list[Hashable] | None:
    order = draft.having("position") or (draft.having("region") if draft.having("text") else [])
    ids = (column.ids for column in [*draft.having("sentence"), *order])
    return list(zip(*ids, strict=True)) if order else None


def _part_trials(draft: Draft) -> bool:
    """Add the columns at whose changes a trial ends. Returns whether none has a place twice."""
    cells, places = row_texts(draft), _places(draft)
    for _ in range(MOST_FOUND):
        trials = grouped(range(len(cells)), _trial_columns(draft))
        if places:
            trials = [rows for rows in trials if len({places[n] for n in rows}) < len(rows)]
        trials = trials[:JUDGED_GROUPS]
        found = []
        for column in label_columns(draft) if trials else ():
            parts = [grouped(rows, [column]) for rows in trials]
            if role := _role_by_parts(draft, column, parts, cells, places):
                found.append((role != "participant", len(set(column.ids)), column.number, role))
        if not found:
            return not trials
        *_, number, role = min(found)
        draft.guess(draft.columns[number], role)
    return False


def _role_by_parts(
    draft: Draft,
    column: Column,
    trials: list[Groups],
    cells: Sequence[str],
    places: Sequence[Hashable] | None,
) -> str | None:
    """The role of a column that parts some trials' rows like this, if it has one."""
    parts = [part for trial in trials for part in trial]
    if len(parts) == len(trials) or fmean(map(len, parts)) < 2:
        return None
    if places:
        # Each part has places that another has too, and hardly changes within one reading.
        whole = sum(len({places[n] for part in trial for n in part}) for trial in trials)
        if sum(len({places[n] for n in part}) for part in parts) < 1.3 * whole:
            return None
        is_shuffled = column.mean_run < 2 and not any(it.mean_run >= 2 for it in draft.columns)
        if column.mean_run < 2 and not (is_shuffled and len(set(column.ids)) ** 2 <= len(cells)):
            return None
    elif not _changes_between_texts(column, cells):
        return None
    texts = {part[0]: " ".join(cells[n] for n in part[:200]) for part in parts}
    alike = likeness([[part[0] for part in trial] for trial in trials], column, texts)
    if not item_columns(draft):
        role = "participant" if alike >= _SAME and len(parts[0]) > 8 else "item"
    elif alike >= _SAME or (len(set(column.ids)) > MOST_LEVELS and alike >= ALIKE):
        role = "participant"
    else:
        # Without places, a column that parts an item into unlike texts numbers its sentences.
        role = "condition" if alike >= ALIKE else "item" if places else IGNORED
    return role if role != IGNORED and draft.is_open(role) else None


def _changes_between_texts(column: Column, words: Sequence[str]) -> bool:
    """Whether a column changes only after a stop or before a capital, and so not as lines do."""
    starts = list(accumulate(len(list(run)) for _, run in groupby(column.ids)))[:-1]
    is_caseless = not any(word[:1].isupper() or ends_sentence(word) for word in words[:500])
    never_recurs = len(starts) < len(set(column.ids))
    return column.mean_run >= 2 and (
        _are_starts(starts, words, 0.9) or (is_caseless and never_recurs)
    )


def _are_starts(rows: Sequence[int], words: Sequence[str], share: float) -> bool:
    starts = sum(ends_sentence(words[n - 1]) or words[n][:1].isupper() for n in rows)
    return starts >= share * len(rows)


def _versions(draft: Draft) -> dict[int, str]:
    """Each trial's text by its first row, at the places that all trials of its item have."""
    cells, places = row_texts(draft), _places(draft)
    if not places or not item_columns(draft):
        return {}
    versions = {}
    for item in grouped(range(len(cells)), item_columns(draft))[: 10 * JUDGED_GROUPS]:
        trials = grouped(item, _trial_columns(draft))
        copies = [{places[n]: name_key(cells[n]) for n in rows} for rows in trials]
        shared = [place for place in copies[0] if all(place in copy for copy in copies)]
        for rows, copy in zip(trials, copies, strict=True):
            versions[rows[0]] = " ".join(copy[place] for place in shared)
    return versions
