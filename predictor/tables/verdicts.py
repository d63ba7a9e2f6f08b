"""A design's review in words: what was found, and what could not be checked."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from predictor.tables.choices import PROPERTIES, counted, quoted
from predictor.tables.confounds import Review
from predictor.tables.table import Records

CLEAR, FLAGGED, UNCHECKED = "clear", "flagged", "unchecked"
"""The outcomes of a check."""


def check(name: str, outcome: str, message: str) -> dict[str, Any]:
    return {"check": name, "outcome": outcome, "message": message}


def verdicts(review: Review) -> Records:
    """What was found, and what could not be checked. There is always something to say."""
    design = review.design
    if not design.factors:
        reason = "no column was found that names a condition"
        return [check("confounds", UNCHECKED, f"Could not check for confounds, because {reason}.")]
    compared = [
        name for name in PROPERTIES if any(row["property"] == name for row in review.balance)
    ]
    where = "the critical region and the one before it" if review.has_critical else "every region"
    scope = f"Compared: {', '.join(compared)}, at {where}."
    records = [_item_verdict(review, scope), _design_verdict(review), *_failed_intentions(review)]
    for reason, items in review.left_out.items():
        if items and (review.checked or not _is_between_items(review)):
            some = f"{counted(len(items), 'item')} ({quoted(items)})"
            fully = " fully" * (not review.checked.isdisjoint(items))
            message = f"Could not{fully} check {some}, because {reason}."
            records.append(check("items", UNCHECKED, message))
    if compared and "surprisal" not in compared:
        message = (
            "Could not check surprisal, because it takes the adapter and English, or a "
            "language model of your own."
        )
        records.append(check("surprisal", UNCHECKED, message))
    return records


def _failed_intentions(review: Review) -> Iterator[dict[str, Any]]:
    for factor, changes in review.intended.items():
        for name in dict.fromkeys(change.partition("@")[0] for change in changes):
            rows = [
                it for it in review.balance if it["property"] == name and factor in it["factor"]
            ]
            if rows and all(row["verdict"] == "matched" for row in rows):
                message = f"{factor!r} is meant to change {name}, but on average it does not."
                yield check("intended", FLAGGED, message)


def _is_between_items(review: Review) -> bool:
    return not review.design.unscored and all(len(its) == 1 for its in review.items.values())


def _item_verdict(review: Review, scope: str) -> dict[str, Any]:
    items = counted(len(review.checked), "item")
    if not review.checked:
        reason = "no item could be compared across its conditions"
        if review.items and _is_between_items(review):
            reason = "no item has two conditions, or no column says which rows are one item"
        return check("by item", UNCHECKED, f"Could not check by item, because {reason}.")
    if not review.confounds:
        return check("by item", CLEAR, f"By item, no confounds found in {items}. {scope}")
    flagged = len({row["item"] for row in review.confounds})
    message = (
        f"By item, {counted(len(review.confounds), 'flag')} in {flagged:,} of {items}. {scope}"
    )
    if not any(review.intended.values()):
        message += " Say what each factor is meant to change, to leave those differences out."
    return check("by item", FLAGGED, message)


def _design_verdict(review: Review) -> dict[str, Any]:
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for row in review.balance:
        if row["verdict"] == "confound":
            found[f"{row['factor']!r} also changes {row['property']}"][row["region"]] = None
    if found:
        listed = [f"{what} (region {quoted([*where])})" for what, where in found.items()]
        more = f"; and {len(listed) - 8} more" * (len(listed) > 8)
        return check("over items", FLAGGED, f"Over items, {'; '.join(listed[:8])}{more}.")
    reason = "it takes two conditions with two items each"
    uncertain = (row for row in review.balance if row["verdict"] == "uncertain")
    if names := dict.fromkeys(row["property"] for row in uncertain if row["low"] is not None):
        reason = f"the means differ in {' and '.join(names)}, but the items are too few to tell"
    elif any(row["low"] is not None for row in review.balance):
        said = "the conditions are matched" if review.confounds else "no confounds found"
        return check("over items", CLEAR, f"Over items, {said}.")
    return check("over items", UNCHECKED, f"Could not check over items, because {reason}.")
