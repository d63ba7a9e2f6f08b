"""The columns that tell items, conditions and readers apart, found by how they part the texts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, combinations, groupby, islice, pairwise
from statistics import fmean

import regex

from predictor.tables.cells import ends_sentence, name_key, parse_number
from predictor.tables.choices import comma_parted
from predictor.tables.columns.draft import Draft, titles
from predictor.tables.columns.roles import IGNORED
from predictor.tables.columns.sample import Column
from predictor.tables.columns.text_columns import ALIKE, TEXTS, similarity

Groups = list[list[int]]
"""Rows of the sample, in groups."""

FILLER = regex.compile(
    r"(fill|fillers?|füller|practice|übung|warm.?up|catch|distra[ck]tors?)(?!\p{L}).*", regex.I
)
"""A label that marks a row as outside the design."""

_PLAIN_ID = regex.compile("id|nr|no|num|number|nummer|frame|quad|quadruplet|pair")
_NO_FACTOR = regex.compile(
    "list|order|block|answer|antwort|correct|response|button|accuracy|count$"
)
_MOST_LEVELS, _MOST_CANDIDATES, _MOST_FOUND = 16, 60, 6
_JUDGED_GROUPS = 40
_SAME = 0.97


def find_ids(draft: Draft, shape: str) -> list[int]:
    """Give roles to the unnamed columns that say which text a row is.

    Returns the columns in which an empty cell continues the one above it.
    """
    if not draft.having("word", "text", "condition_text"):
        return []
    _find_fillers(draft)
    if shape == TEXTS:
        texts = _texts(draft)
        _find_item(draft, texts)
        filled = _fill_down(draft, texts) if not draft.having("condition_text") else []
        _find_factors(draft, dict(enumerate(texts)))
        return filled
    _part_trials(draft)
    _find_factors(draft, _versions(draft), by_trial=True)
    return []


def _texts(draft: Draft) -> list[str]:
    columns = draft.having("text", "word") or draft.having("condition_text")[:1]
    return [" ".join(cells) for cells in zip(*(column.cells for column in columns), strict=True)]


def _grouped(rows: Iterable[int], columns: Sequence[Column]) -> Groups:
    groups = defaultdict(list)
    ids = [column.ids for column in columns]
    for row in rows:
        groups[tuple([its[row] for its in ids])].append(row)
    return list(groups.values())


def _labels(draft: Draft) -> list[Column]:
    """The columns without a role that could hold identifiers."""
    free = (it for it in draft.guessed(IGNORED) if len(set(it.cells)) > 1 and not it.has_sentences)
    return [column for column in free if not _has_fractions(column)][:_MOST_CANDIDATES]


def _has_fractions(column: Column) -> bool:
    return column.share(lambda cell: (parse_number(cell) or 0) % 0.5) > 0.3


def _items(draft: Draft) -> list[Column]:
    return draft.having("item") or draft.having("sentence")


def _find_fillers(draft: Draft) -> None:
    named = {label.casefold() for label in comma_parted(draft.choices.fillers)}
    for column in draft.guessed(IGNORED) if not draft.having("filler") else ():
        levels = set(column.ids) - {""}
        marks = {level for level in levels if level in named or FILLER.fullmatch(level)}
        # With more levels it may be a factor, whose fillers are known by their label anyway.
        if marks and len(levels) <= _MOST_LEVELS and column.mean_words < 3:
            draft.guess(column, "filler" if len(levels - marks) < 2 else IGNORED)
            if draft.having("filler"):
                return


def _find_item(draft: Draft, texts: Sequence[str]) -> None:
    """Find the column whose rows are versions of one text, or that numbers the rows."""
    items = _items(draft)
    if not draft.is_open("item") or any(not it.key.startswith("exp") for it in items):
        return

    def likeness(column: Column) -> float:
        groups = [rows for rows in _grouped(range(len(texts)), [*items, column]) if len(rows) > 1]
        groups = [rows for rows in groups if column.cells[rows[0]]][:_JUDGED_GROUPS]
        pairs = [pair for rows in groups for pair in islice(pairwise(rows), 8)]
        return fmean([similarity(texts[a], texts[b]) for a, b in pairs] or [0])

    free = draft.guessed(IGNORED)
    named = [it for it in free if _PLAIN_ID.fullmatch(it.key) and not it.is_prose]
    rated = {it: likeness(it) for it in _labels(draft) if not _NO_FACTOR.search(it.key)}
    # Where all items are written on one frame, a factor's rows are alike too, but further apart.
    alike = [it for it in rated if rated[it] >= ALIKE and (it.mean_run > 1 or it.is_numeric)]
    alike.sort(key=lambda it: (it not in named, not it.is_numeric, -rated[it]))
    unnamed = [it for it in free[:1] if it.key == "column1" and it.is_numeric]
    for column in (alike or named or unnamed)[:1]:
        draft.guess(column, "item")


def _fill_down(draft: Draft, texts: Sequence[str]) -> list[int]:
    """Fill the columns that name an item or a level only on its first row, as merged cells do."""
    rows, filled = range(len(texts)), []
    for column in draft.having("item", "condition"):
        if not column.cells[0] or all(column.cells):
            continue
        above = ""
        whole = Column(column.number, column.title, [above := it or above for it in column.cells])
        others = [it for it in draft.having("item", "condition") if it is not column]
        blanks = [row for row in rows if not column.cells[row]][:_JUDGED_GROUPS]
        alike = fmean(similarity(texts[row - 1], texts[row]) for row in blanks) >= ALIKE
        is_unique = len(_grouped(rows, [whole, *others])) == len(rows)
        if column in draft.having("item"):
            continues = alike or (is_unique and all(it.cells[n] for it in others for n in blanks))
            continues = continues and (alike or bool(others))
        else:
            continues = alike and is_unique and len(_grouped(rows, [column, *others])) < len(rows)
        if continues:
            draft.columns[column.number] = whole
            filled.append(column)
    if filled:
        draft.say("Filled down", f"an empty cell of {titles(filled)} continues the one above it")
    return [column.number for column in filled]


def _find_factors(draft: Draft, texts: dict[int, str], by_trial: bool = False) -> None:
    """Add the columns that tell apart the texts that share an item and every known condition."""
    items = _items(draft)
    if not items or not draft.is_open("condition") or draft.having("condition_text"):
        return
    texts = {row: text for row, text in texts.items() if any(it.cells[row] for it in items)}
    for _ in range(_MOST_FOUND):
        known = [*_items(draft), *draft.having("condition", "filler", "language")]
        mixed = [rows for rows in _grouped(texts, known) if len({texts[n] for n in rows}) > 1]
        mixed = mixed[: 10 * _JUDGED_GROUPS]
        if not mixed:
            return
        labels = [it for it in _labels(draft) if not by_trial or _lasts_a_trial(draft, it)]
        factors = [it for it in labels if _is_factor(it, mixed)]
        left = {it: _surplus(mixed, [it], texts) for it in factors}
        useful = [it for it in factors if left[it] <= 0.75 * _surplus(mixed, [], texts)]
        if not useful:
            return
        # Two factors of two levels say more than the one of four that they make.
        best = min(useful, key=lambda it: (it.is_numeric, len(set(it.ids)), left[it]))
        is_other_item = draft.having("condition") and _likeness(mixed, best, texts) < ALIKE / 2
        draft.guess(best, "item" if is_other_item else "condition")


def _is_factor(column: Column, groups: Groups) -> bool:
    """Whether a column has a few levels, which recur from item to item."""
    if _NO_FACTOR.search(column.key):
        return False
    levels = Counter(level for rows in groups for level in {column.ids[row] for row in rows})
    recurs = fmean(levels.values()) >= min(len(groups), max(len(groups) / 4, 2))
    is_count = column.is_numeric and (len(levels) > 4 or max(map(len, levels)) > 2)
    return 1 < len(levels) <= _MOST_LEVELS and recurs and not is_count


def _surplus(groups: Groups, columns: Sequence[Column], texts: dict[int, str]) -> int:
    """How many texts would still share all their labels with another."""
    parts = (part for rows in groups for part in _grouped(rows, columns))
    return sum(len({texts[row] for row in part}) - 1 for part in parts)


def _likeness(groups: Groups, column: Column, texts: dict[int, str]) -> float:
    """How alike the texts are that a column tells apart."""
    pairs = [
        similarity(texts[first[0]], texts[second[0]])
        for rows in groups[:_JUDGED_GROUPS]
        for first, second in islice(combinations(_grouped(rows, [column]), 2), 6)
    ]
    return fmean(pairs or [0])


def _trial_columns(draft: Draft) -> list[Column]:
    return [*_items(draft), *draft.having("condition", "filler", "participant", "language")]


def _lasts_a_trial(draft: Draft, column: Column) -> bool:
    rows, known = range(min(len(column.cells), 2000)), _trial_columns(draft)
    return len(_grouped(rows, [*known, column])) == len(_grouped(rows, known))


def _places(draft: Draft) -> list[Hashable] | None:
    order = draft.having("position") or (draft.having("region") if draft.having("text") else [])
    ids = (column.ids for column in [*draft.having("sentence"), *order])
    return list(zip(*ids, strict=True)) if order else None


def _part_trials(draft: Draft) -> None:
    """Add the columns at whose changes one reading of a text ends and another begins."""
    cells, places = _texts(draft), _places(draft)
    for _ in range(_MOST_FOUND):
        trials = _grouped(range(len(cells)), _trial_columns(draft))
        if places:
            trials = [rows for rows in trials if len({places[n] for n in rows}) < len(rows)]
        trials = trials[:_JUDGED_GROUPS]
        found = []
        for column in _labels(draft) if trials else ():
            parts = [_grouped(rows, [column]) for rows in trials]
            if role := _role_by_parts(draft, column, parts, cells, places):
                found.append((role != "participant", len(set(column.ids)), column.number, role))
        if not found:
            return
        *_, number, role = min(found)
        draft.guess(draft.columns[number], role)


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
    likeness = _likeness([[part[0] for part in trial] for trial in trials], column, texts)
    if not _items(draft):
        role = "participant" if likeness >= _SAME and len(parts[0]) > 8 else "item"
    elif likeness >= _SAME or (len(set(column.ids)) > _MOST_LEVELS and likeness >= ALIKE):
        role = "participant"
    else:
        # Without places, a column that parts an item into unlike texts numbers its sentences.
        role = "condition" if likeness >= ALIKE else "item" if places else IGNORED
    return role if role != IGNORED and draft.is_open(role) else None


def _changes_between_texts(column: Column, words: Sequence[str]) -> bool:
    """Whether a column changes only after a stop or before a capital, and so not as lines do."""
    starts = list(accumulate(len(list(run)) for _, run in groupby(column.ids)))[:-1]
    between = sum(ends_sentence(words[n - 1]) or words[n][:1].isupper() for n in starts)
    is_caseless = not any(word[:1].isupper() or ends_sentence(word) for word in words[:500])
    is_counter = column.is_numeric and len(starts) < len(set(column.ids))
    return column.mean_run >= 2 and (between >= 0.9 * len(starts) or (is_caseless and is_counter))


def _versions(draft: Draft) -> dict[int, str]:
    """Each trial's text by its first row, at the places that all trials of its item have."""
    cells, places = _texts(draft), _places(draft)
    if not places or not _items(draft):
        return {}
    versions = {}
    for item in _grouped(range(len(cells)), _items(draft))[: 10 * _JUDGED_GROUPS]:
        trials = _grouped(item, _trial_columns(draft))
        copies = [{places[n]: name_key(cells[n]) for n in rows} for rows in trials]
        shared = [place for place in copies[0] if all(place in copy for copy in copies)]
        for rows, copy in zip(trials, copies, strict=True):
            versions[rows[0]] = " ".join(copy[place] for place in shared)
    return versions
