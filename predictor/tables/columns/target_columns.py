"""The columns that mark an item's critical word or region."""

from predictor.tables.cells import parse_number
from predictor.tables.columns.draft import Draft, titles
from predictor.tables.columns.marks import Marks
from predictor.tables.columns.roles import IGNORED, TARGETS
from predictor.tables.columns.sample import Column, word_count
from predictor.tables.columns.text_columns import GAP, TEXTS, holds

YES = {"1", "true", "yes", "y", "x", "t", "ja", "wahr"}
"""The cells of a flag that is set."""
NO = {"", "0", "false", "no", "n", "f", "nein", "falsch", "na", ".", "-"}


def is_flag(column: Column) -> bool:
    return set(column.ids) <= YES | NO


def find_targets(draft: Draft, shape: str, marks: Marks) -> int:
    """Settle the roles of the columns that mark something. Returns the first word's number."""
    texts = draft.having("text", "condition_text")
    if shape != TEXTS:
        for column in draft.guessed(*TARGETS):
            if is_flag(column) and column.mean_run < len(column.cells):
                draft.guess(column, "target")
            elif column.is_numeric and column in draft.having("target"):
                draft.guess(column, "target_position")
        return 1
    if not texts:
        return 1
    has_regions = len(draft.having("text")) > 1 or texts[0].share(lambda it: marks.regions(it)[1:])
    for column in draft.having("region", "position", *TARGETS):
        role = _role_beside_texts(draft, column, texts, bool(has_regions))
        if role == IGNORED and column not in draft.guessed("region", "position", *TARGETS):
            continue  # The user's choice holds, and the rows say where it marks nothing.
        is_taken = any(other is not column for other in draft.having(role))
        draft.reinterpret(column, IGNORED if is_taken and role != IGNORED else role)
    for column in draft.having("region", "position"):
        is_region = column in draft.having("region")
        draft.reinterpret(column, "target_region" if is_region else "target_position")
    for column in draft.having("target_position"):
        first = 0 if "0" in column.ids else 1
        draft.say("Word numbers", f"{titles([column])} counts a text's words from {first}")
        return first
    return 1


def _role_beside_texts(draft: Draft, column: Column, texts: list[Column], has_regions: bool) -> str:
    role = draft.roles[column.number]
    if column.is_lettered and role in ("region", "target_region") and has_regions:
        return "target" if column.mean_words >= 1 and _are_words(column, texts) else "target_region"
    if not column.is_numeric:
        if _are_words(column, texts):
            return "target"
        if column.filled and column in draft.guessed(role):
            draft.say(
                "Not used", f"{titles([column])}, whose cells are not in the texts", "columns"
            )
        return IGNORED
    if role in ("region", "target_region"):
        return "target_region"
    words = map(word_count, map(" ".join, zip(*(it.cells for it in texts), strict=True)))
    fits = [
        (parse_number(cell) or 0) <= count for cell, count in zip(column.cells, words, strict=True)
    ]
    if sum(fits) < 0.9 * len(fits) or (role == "target" and is_flag(column)):
        return IGNORED  # It is the trial's place in a list, or a flag.
    if has_regions and column in draft.guessed("target", "position"):
        text = f"{titles([column])} could number the critical word, or the critical region."
        draft.ask(text + " The role `target_region` is for a region.", "columns.target_position")
    return "target_position"


def _are_words(column: Column, texts: list[Column]) -> bool:
    """Whether a column's cells are in the texts, and not just letters such as `a` and `b`."""
    return column.share(lambda cell: len(cell) > 1 or not cell.isascii()) > 0.5 and holds(
        texts, column
    )


def fills_gaps(draft: Draft) -> bool:
    texts, targets = draft.having("text"), draft.having("target")
    if has_gaps := bool(targets) and any(it.share(GAP.search) > 0.5 for it in texts):
        draft.say("Gaps", f"filled with the words in {titles(targets)}", "columns")
    return has_gaps
