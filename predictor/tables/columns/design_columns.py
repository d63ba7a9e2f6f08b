"""In a table with a row for each text, the columns that name its items, factors and fillers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

import regex

from predictor.tables.choices import comma_parted
from predictor.tables.columns.draft import Draft
from predictor.tables.columns.grouping import (
    JUDGED_GROUPS,
    MOST_LEVELS,
    NO_FACTOR,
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
from predictor.tables.columns.text_columns import ALIKE, similarity

FILLER = regex.compile(
    r"(fillers?|füller)([\W_\d]+(?!.*gap).*)?|"
    r"(practice|übung|warm.?up|catch)[\W_]*(\d+|items?|trials?)?",
    regex.IGNORECASE,
)
"""A label that marks a row as outside the design."""

_PLAIN_ID = regex.compile("id|nr|no|num|number|nummer|frame|quad|quadruplet|pair")


def find_design(draft: Draft) -> list[Column]:
    """Give roles to the unnamed columns of items and factors.

    Returns the columns in which an empty cell continues the one above it, as under a merged one.
    """
    texts = row_texts(draft)
    with experiments_set_aside(draft):
        _find_item(draft, texts)
    if draft.having("condition_text"):
        return []
    filled = [it for it in draft.having("item") if _fill_down(draft, it, texts)]
    items = grouped(range(len(texts)), item_columns(draft))
    for column in draft.guessed("filler") if item_columns(draft) else ():
        if likeness(items, column, dict(enumerate(texts))) >= ALIKE:  # As in "filler and gap".
            draft.guess(column, "condition")
    candidates = [*draft.having("condition"), *label_columns(draft)] if item_columns(draft) else []
    filled += [it for it in candidates if it.is_lettered and _fill_down(draft, it, texts)]
    find_factors(draft, dict(enumerate(texts)))
    return [column for column in filled if draft.roles[column.number] != IGNORED]


def find_filler_column(draft: Draft) -> None:
    named = {label.casefold() for label in comma_parted(draft.choices.fillers)}
    for column in draft.guessed(IGNORED) if not draft.having("filler") else ():
        levels = set(column.ids) - {""}
        marks = {level for level in levels if level in named or FILLER.fullmatch(level)}
        # With more levels it may be a factor, whose fillers are known by their label anyway.
        if marks and len(levels) <= MOST_LEVELS and column.mean_words < 3:
            draft.guess(column, "filler" if len(levels - marks) < 2 else IGNORED)
            if draft.having("filler"):
                return


def _find_item(draft: Draft, texts: Sequence[str]) -> None:
    """Find the column whose rows are versions of one text, or that numbers the rows."""
    if item_columns(draft) or not draft.is_open("item"):
        return

    def versions(column: Column) -> float:
        groups = [rows for rows in grouped(range(len(texts)), [column]) if len(rows) > 1]
        groups = [rows for rows in groups if column.cells[rows[0]]][:JUDGED_GROUPS]
        pairs = [pair for rows in groups for pair in islice(pairwise(rows), 8)]
        return fmean([similarity(texts[a], texts[b]) for a, b in pairs] or [0])

    free = draft.guessed(IGNORED)
    named = [it for it in free if _PLAIN_ID.fullmatch(it.key) and not it.is_prose]
    rated = {it: versions(it) for it in label_columns(draft) if not NO_FACTOR.search(it.key)}
    # Where all items are written on one frame, a factor's rows are alike too, but further apart.
    alike = [it for it in rated if rated[it] >= ALIKE and (it.mean_run > 1 or it.is_numeric)]
    alike.sort(key=lambda it: (it not in named, not it.is_numeric, -rated[it]))
    unnamed = [it for it in free[:1] if it.key == "column1" and it.is_numeric]
    for column in (alike or named or unnamed)[:1]:
        draft.guess(column, "item")


def _fill_down(draft: Draft, column: Column, texts: Sequence[str]) -> bool:
    """Fill a column if it names each item, or each level, only on its first row."""
    if not column.cells[0] or all(column.cells):
        return False
    rows, whole = range(len(texts)), column.filled_down()
    blanks = [row for row in rows if not column.cells[row]][:JUDGED_GROUPS]
    continues = fmean(similarity(texts[row - 1], texts[row]) for row in blanks) >= ALIKE
    if column in draft.having("item"):
        levels = draft.having("condition")
        have_levels = levels and all(it.cells[row] for it in levels for row in blanks)
        continues |= bool(have_levels) and len(grouped(rows, [whole, *levels])) == len(rows)
    else:  # An empty cell may also be a level, but filling it would then unbalance the others.
        items = grouped(rows, item_columns(draft))[:JUDGED_GROUPS]
        sizes = [Counter(whole.ids[row] for row in its) for its in items if its[1:]]
        continues &= bool(sizes) and all(len(it) > 1 == len({*it.values()}) for it in sizes)
    if continues:
        draft.columns[column.number] = whole
    return continues


def filler_levels(draft: Draft) -> list[str]:
    """The levels of the one factor whose texts, unlike the others', are no versions of any."""
    factors, items, texts = draft.having("condition"), item_columns(draft), row_texts(draft)
    if len(factors) != 1 or not items or draft.having("condition_text") or draft.choices.fillers:
        return []
    levels, closest = factors[0].ids, defaultdict(list)
    groups = grouped(range(len(texts)), items)
    for rows in groups[:: len(groups) // (5 * JUDGED_GROUPS) + 1]:
        firsts = dict(islice({levels[row]: texts[row] for row in rows}.items(), MOST_LEVELS))
        for level, text in firsts.items():
            others = (similarity(text, its) for other, its in firsts.items() if other != level)
            closest[level].append(max(others, default=0))
    alike = {level: fmean(values) for level, values in closest.items()}
    if sum(value >= ALIKE for value in alike.values()) < 2:
        return []
    return [level for level, value in alike.items() if value < ALIKE / 2 and closest[level][2:]]
