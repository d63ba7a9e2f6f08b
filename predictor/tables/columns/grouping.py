"""Rows in groups, and the factors that tell a group's texts apart."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from statistics import fmean

import regex

from predictor.tables.cells import parse_number
from predictor.tables.columns.draft import Draft
from predictor.tables.columns.roles import IGNORED
from predictor.tables.columns.sample import Column
from predictor.tables.columns.text_columns import ALIKE, similarity

Groups = list[list[int]]
"""Rows of the sample, in groups."""

NO_FACTOR = regex.compile("list|order|block|answer|antwort|correct|response|button|accuracy|count$")
MOST_LEVELS, MOST_FOUND, JUDGED_GROUPS = 16, 6, 40
_MOST_CANDIDATES = 60


def row_texts(draft: Draft) -> list[str]:
    columns = draft.having("text", "word") or draft.having("condition_text")[:1]
    return [" ".join(cells) for cells in zip(*(column.cells for column in columns), strict=True)]


def grouped(rows: Iterable[int], columns: Sequence[Column]) -> Groups:
    groups = defaultdict(list)
    ids = [column.ids for column in columns]
    for row in rows:
        groups[tuple([its[row] for its in ids])].append(row)
    return list(groups.values())


def label_columns(draft: Draft) -> list[Column]:
    """The columns without a role that could hold identifiers."""
    free = (it for it in draft.guessed(IGNORED) if len(set(it.cells)) > 1 and not it.has_sentences)
    return list(islice((column for column in free if not _has_fractions(column)), _MOST_CANDIDATES))


def _has_fractions(column: Column) -> bool:
    return column.share(lambda cell: (parse_number(cell) or 0) % 0.5) > 0.3


def item_columns(draft: Draft) -> list[Column]:
    return draft.having("item") or draft.having("sentence")


@contextlib.contextmanager
def experiments_set_aside(draft: Draft) -> Iterator[None]:
    """A context in which to look for the items. An experiment only adds to their names."""
    experiments = [column for column in draft.guessed("item") if column.key.startswith("exp")]
    for column in experiments:
        draft.guess(column, IGNORED)
    yield
    if experiments and (items := item_columns(draft)):
        for column in (*items, *experiments):
            draft.reinterpret(column, "item")


def find_factors(
    draft: Draft, texts: dict[int, str], may_be: Callable[[Column], bool] = bool
) -> None:
    """Add the columns that tell apart the texts that share an item and every known condition."""
    items = item_columns(draft)
    if not items or not draft.is_open("condition") or draft.having("condition_text"):
        return
    texts = {row: text for row, text in texts.items() if any(it.cells[row] for it in items)}
    for _ in range(MOST_FOUND):
        known = [*item_columns(draft), *draft.having("condition", "filler", "language")]
        mixed = [rows for rows in grouped(texts, known) if len({texts[n] for n in rows}) > 1]
        if not (mixed := mixed[: 10 * JUDGED_GROUPS]):
            return
        factors = [it for it in label_columns(draft) if _is_factor(it, mixed) and may_be(it)]
        left, before = (
            {it: _surplus(mixed, [it], texts) for it in factors},
            _surplus(mixed, [], texts),
        )
        if not (useful := [it for it in factors if left[it] <= 0.75 * before]):
            return
        # Two factors of two levels say more than the one of four that they make.
        best = min(useful, key=lambda it: (it.is_numeric, len(set(it.ids)), left[it]))
        is_other_item = draft.having("condition") and likeness(mixed, best, texts) < ALIKE / 2
        draft.guess(best, "item" if is_other_item else "condition")


def _is_factor(column: Column, groups: Groups) -> bool:
    """Whether a column has a few levels, which recur from item to item."""
    if NO_FACTOR.search(column.key):
        return False
    levels = Counter(level for rows in groups for level in {column.ids[row] for row in rows})
    recurs = fmean(levels.values()) >= min(len(groups), max(len(groups) / 4, 2))
    is_count = column.is_numeric and (len(levels) > 4 or max(map(len, levels)) > 2)
    return 1 < len(levels) <= MOST_LEVELS and recurs and not is_count


def _surplus(groups: Groups, columns: Sequence[Column], texts: dict[int, str]) -> int:
    """How many texts would still share all their labels with another."""
    parts = (part for rows in groups for part in grouped(rows, columns))
    return sum(len({texts[row] for row in part}) - 1 for part in parts)


def likeness(groups: Groups, column: Column, texts: dict[int, str]) -> float:
    """How alike the texts are that a column tells apart."""
    pairs = [
        similarity(texts[first[0]], texts[second[0]])
        for rows in groups[:JUDGED_GROUPS]
        for first, second in islice(combinations(grouped(rows, [column]), 2), 6)
    ]
    return fmean(pairs or [0])
