"""Lines up two versions of a text."""

from itertools import groupby

from rapidfuzz.distance import Levenshtein


def stretches(first: list[str], second: list[str]) -> list[tuple[slice, slice, bool]]:
    """Two lists of words cut into stretches, and whether each is the same in both.

    It takes the fewest edits of whole words. Edits that touch are one stretch.
    """
    found = []
    for same, run in groupby(Levenshtein.opcodes(first, second), lambda op: op.tag == "equal"):
        start, *_, end = [*run] * 2
        found.append(
            (slice(start.src_start, end.src_end), slice(start.dest_start, end.dest_end), same)
        )
    return found
