"""Which columns hold what is read, and whether a row is a text, a region or a word."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import fmean

import regex
from rapidfuzz.fuzz import ratio

from predictor.tables.cells import ends_sentence, name_key, parse_number
from predictor.tables.columns.draft import Draft, titles
from predictor.tables.columns.roles import IGNORED, TARGETS, hints_at_text, role_of
from predictor.tables.columns.sample import Column, word_count

TEXTS, REGIONS, WORDS = "texts", "regions", "words"
"""The shapes of a table, by what each row is."""

ALIKE = 0.55
"""The similarity from which two texts are versions of one item."""

GAP = regex.compile(r"_{2,}|\{\w{0,20}\}|\[\p{L}{0,20}\]|\bX{3,}\b")
"""The place of the critical word in a sentence frame."""

_NUMBERED_REGION = regex.compile(r"\D+\d+")
_ASIDE = regex.compile("question|frage|vraag|answer|antwort|comment|note|remark|transl|gloss")
_JUDGED_ROWS = 200


def similarity(first: str, second: str) -> float:
    """The share of two texts' words that they have in common and in order."""
    words = [regex.findall(r"\p{Han}|[^\W_]+", it[:600].casefold()) for it in (first, second)]
    return ratio(*words) / 100


def find_text(draft: Draft) -> str:
    """Give the columns that are read their roles, and return the table's shape."""
    for column in draft.having("word"):
        if column.has_lists:  # Each cell is a text, whatever the column's name.
            draft.reinterpret(column, "text")
    _drop_false_names(draft)
    if not draft.having("condition_text"):
        _choose_word_column(draft)
        if draft.having("word"):
            _word_beside_text(draft)
        if not draft.having("word"):
            _choose_text_columns(draft)
    return WORDS if draft.having("word") else _shape_of_texts(draft)


def holds(texts: Column | Sequence[Column], words: Column) -> bool:
    """Whether a column's cells are mostly found in their rows' texts, or have a gap there."""
    columns = [texts] if isinstance(texts, Column) else texts
    rows = [n for n, cell in enumerate(words.cells) if name_key(cell[:200])][:_JUDGED_ROWS]
    whole = (" ".join(it.cells[n][:5000] for it in columns) for n in rows)
    found = sum(
        name_key(words.cells[n][:200]) in name_key(text) or bool(GAP.search(text))
        for n, text in zip(rows, whole, strict=True)
    )
    return words.is_lettered and found > len(rows) / 2


def _drop_false_names(draft: Draft) -> None:
    """Take back the roles that a column's name suggests and its cells rule out."""
    for column in draft.guessed("position"):
        if column.share(parse_number) < 0.3 and not column.is_numeric:  # `POS` is a part of speech.
            draft.guess(column, IGNORED)
    for first, second in pairwise(draft.guessed("position")):
        if first.ids == second.ids:
            draft.guess(first, IGNORED)
    for column in draft.guessed("item", "sentence", "condition", *TARGETS):
        if column.has_sentences and not draft.having("word", "text"):
            draft.guess(column, IGNORED)
    readable = [it for it in draft.having("word", "text") if it.is_lettered]
    has_other = readable or any(column.is_prose for column in draft.guessed(IGNORED))
    for column in draft.guessed("word", "text") if has_other else ():
        if column.is_numeric and not _NUMBERED_REGION.fullmatch(column.key):
            is_place = role_of(column.title) == "word" and not draft.having("position")
            has_words = any(it in draft.having("word") for it in readable)
            if role_of(column.title) == "word":
                draft.guess(column, "position" if is_place and has_words else IGNORED)
            else:
                draft.guess(column, _as_id(draft, column))


def _as_id(draft: Draft, column: Column) -> str:
    """The role of a column that is named for a text, but only says which one a row is in."""
    is_sentence = column.has_sentences or column.key.startswith(("sent", "satz", "zin"))
    return "sentence" if is_sentence and not draft.having("sentence") else "item"


def _choose_word_column(draft: Draft) -> None:
    """Of several columns of words, one that stays the same through a trial names its target."""
    words = draft.guessed("word")
    changing = [column for column in words if column.mean_run < 1.5]
    for column in words if len(changing) == 1 else ():
        if column not in changing:
            draft.guess(column, IGNORED if draft.having("target") else "target")
    for first, second in pairwise(draft.guessed("word")):
        if list(map(name_key, first.filled)) == list(map(name_key, second.filled)):
            # The one with the punctuation is what the readers saw.
            draft.guess(min(second, first, key=lambda it: len("".join(it.filled))), IGNORED)


def _word_beside_text(draft: Draft) -> None:
    """Tell a row for each word of a sentence from a row for each sentence and its target word."""
    word, *others = draft.having("word")
    if others:
        return
    is_guess = word in draft.guessed("word")
    texts = draft.having("text") or [
        it for it in draft.guessed(IGNORED) if is_guess and it.is_prose and holds(it, word)
    ]
    is_text_chosen = bool(texts) and draft.having("text") != draft.guessed("text")
    if not texts:
        return
    is_held = holds(texts, word)
    if is_held and (is_guess or is_text_chosen) and not _lists_words(texts, word):
        draft.reinterpret(word, IGNORED if draft.having("target") else "target")
    elif is_text_chosen and is_guess:
        draft.guess(word, IGNORED)
    elif is_held or not is_text_chosen:
        if is_guess and not is_held and texts[0].is_prose and texts[0].mean_run < 2:
            text = f"Either {titles([word])} or {titles(texts)} could be what is read."
            draft.ask(text, "columns.text", [texts[0].title])
        for column in draft.having("text") or texts[:1]:
            is_region = _NUMBERED_REGION.fullmatch(column.key)
            draft.reinterpret(column, IGNORED if is_region else _as_id(draft, column))


def _lists_words(texts: Sequence[Column], word: Column) -> bool:
    """Whether the rows of each text have most of its words, and not only its targets."""
    seen = defaultdict(set)
    for cell, *parts in zip(word.cells, *(column.cells for column in texts), strict=True):
        seen[" ".join(parts)].add(cell)
    shares = [
        sum(map(word_count, cells)) / max(len({*text[:600].split()}), word_count(text) / 2, 1)
        for text, cells in list(seen.items())[:_JUDGED_ROWS]
    ]
    return fmean(shares) >= 0.5 and fmean(map(len, seen.values())) > 1


def _choose_text_columns(draft: Draft) -> None:
    if not draft.is_open("text"):
        return
    named = draft.having("text")
    free = [it for it in draft.guessed(IGNORED) if it.is_prose and not _is_aside(it)]
    if named and all(_NUMBERED_REGION.fullmatch(column.key) for column in named):
        return
    if not any(column.is_prose for column in named) and (run := _region_run(draft)):
        chosen, role = run, "text"
    else:
        # A column that is named `stimulus` may hold the names of pictures.
        is_false = all(it.mean_words <= 1 for it in named) and any(it.has_sentences for it in free)
        found = [it for it in named if it.is_prose] or (free if is_false else named or free)
        chosen, role = _among(draft, found or _last_resort(draft), are_named=found != free)
    for column in named:
        is_id = not column.is_prose and column not in chosen
        draft.guess(column, _as_id(draft, column) if is_id and chosen else IGNORED)
    for column in chosen:
        draft.guess(column, role)


def _is_aside(column: Column) -> bool:
    """Whether a column holds questions or notes."""
    is_sparse = sum(map(bool, column.cells)) < len(column.cells) / 2
    return is_sparse or bool(_ASIDE.search(column.key)) or column.share(_is_question) > 0.8


def _is_question(cell: str) -> bool:
    return cell.endswith(("?", "？", "؟"))


def _last_resort(draft: Draft) -> list[Column]:
    """The columns that could be read in a table without sentences: any that hold varied words."""
    lettered = [it for it in draft.guessed(IGNORED, "target") if it.is_lettered]
    varied = [it for it in lettered if len(set(it.filled)) > min(len(it.filled) / 2, 20)]
    return [it for it in lettered if it.is_prose] or varied


def _among(draft: Draft, found: list[Column], are_named: bool) -> tuple[list[Column], str]:
    """The columns to read, of those that could be, and their role."""
    found = [it for it in found if it.has_sentences] or found
    marked = [it for it in found if it.share(lambda cell: "|" in cell) > 0.5]
    found = marked or found
    if len(found) > 1 and not are_named and all(_are_versions(found[0], it) for it in found[1:]):
        return found, "condition_text"
    if len(found) > 1 and not are_named:
        longest = max(column.mean_words for column in found)
        hinted = [it for it in found if hints_at_text(it.title) and "context" not in it.key]
        found = hinted or [it for it in found if it.has_sentences or it.mean_words > 0.6 * longest]
        if len(found) > 1 and all(_are_versions(found[0], it) for it in found[1:]):
            return found, "condition_text"
    if len(found) > 1:
        draft.ask(
            f"It is not clear what to score in {draft.table.name}: {titles(found)} could each be "
            "the text. Columns can also be regions of one text, or each a condition's text.",
            "columns.text",
            [column.title for column in found],
        )
        return [], "text"
    return found, "text"


def _are_versions(first: Column, second: Column) -> bool:
    pairs = [pair for pair in zip(first.cells, second.cells, strict=True) if all(pair)]
    alike = [similarity(*pair) for pair in pairs[:_JUDGED_ROWS]]
    return bool(alike) and fmean(alike) >= ALIKE and first.cells != second.cells


def _region_run(draft: Draft) -> list[Column]:
    """Neighbouring columns that make a sentence together: it starts in one, and ends in another."""
    free = draft.guessed(IGNORED, "participant", "text", *TARGETS)
    for is_free, group in groupby(draft.columns, lambda it: it in free and it.is_lettered):
        run = list(group)
        last = next((n for n, it in enumerate(run) if it.share(ends_sentence) >= 0.6), 0)
        opens = [n for n, it in enumerate(run[:last]) if it.share(_is_capital) >= 0.8]
        if is_free and opens and run[last].share(_is_capital) < 0.5:
            # Labels may be capitalised too, but the same few recur down the sheet.
            varied = (n for n in opens if len(set(run[n].filled)) > 2 or run[n].mean_words > 1)
            return run[next(varied, opens[-1]) : last + 1]
    return []


def _is_capital(cell: str) -> bool:
    return cell.lstrip("\"'“„«¿¡")[:1].isupper()


def _shape_of_texts(draft: Draft) -> str:
    texts = draft.having("text", "condition_text")
    if len(texts) != 1 or draft.having("condition_text"):
        return TEXTS
    (text,) = texts
    is_marked = text.share(lambda cell: "|" in cell) >= 0.5
    are_parts = not is_marked and text.share(ends_sentence) < 0.6
    if draft.having("region"):
        ids = [it.ids for it in draft.having("item", "sentence", "condition", "participant")]
        regions = defaultdict(set)
        for region, *key in zip(draft.having("region")[0].ids, *ids, strict=True):
            regions[tuple(key)].add(region)
        has_several = fmean(map(len, regions.values())) > 1
        if has_several and (are_parts or (draft.having("item", "sentence") and not is_marked)):
            return REGIONS
    counts_up = any(_counts_up(column) for column in draft.having("position"))
    runs_on = text.mean_words <= 1 and text.share(ends_sentence) and text.share(_is_capital) < 0.6
    is_guess = text in draft.guessed("text")
    if (
        are_parts
        and not text.has_lists
        and ((counts_up and text.mean_words < 4) or (runs_on and is_guess))
    ):
        draft.reinterpret(text, "word")
        return WORDS
    return TEXTS


def _counts_up(column: Column) -> bool:
    """Whether a column numbers the rows within each text, and is not just the rows' order."""
    numbers = [parse_number(cell) or 0 for cell in column.cells[:2000]]
    steps = [second - first for first, second in pairwise(numbers)]
    return steps.count(1) > len(steps) / 2 and (min(steps) < 0 or column.key != "position")
