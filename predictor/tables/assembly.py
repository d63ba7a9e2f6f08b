"""Puts each text together from its readers' copies, from which rows may have been removed."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from predictor.tables.cells import ends_sentence

Place = tuple[float, float]
"""A sentence's number, and a position."""
Copy = tuple[tuple[Place, tuple[str, ...]], ...]
"""A text as one reader's rows have it: its places in order, each with what stands there."""

_INDEXED_PLACES = 30
_MOST_RIVALS = 50


def assemble(copies: Sequence[tuple[Hashable, Copy]], has_ids: bool) -> list[Copy]:
    """Each copy with the places that it lacks, from the others under its key that agree with it.

    Without ids, the keys do not tell texts apart, and copies must also share half of their places.
    A copy that fits several texts gets only the words on which they agree.
    """
    versions = _Versions(has_ids)
    for key, copy in sorted(copies, key=lambda pair: (-len(pair[1]), pair[1])):
        if len(fitting := versions.fitting(key, copy)) < 2:
            versions.add(key, copy, *fitting)
    wholes: dict[tuple[int, ...], Copy] = {}

    def completed(key: Hashable, copy: Copy) -> Copy:
        if not (fitting := tuple(versions.fitting(key, copy))):
            return copy
        if fitting not in wholes:
            shared = set.intersection(*({*versions.texts[n].items()} for n in fitting))
            wholes[fitting] = tuple(sorted(shared))
        whole = wholes[fitting]
        return whole if len(fitting) == 1 else tuple(sorted({*whole, *copy}))

    return [
        whole if {*copy} <= {*(whole := completed(key, copy))} else copy for key, copy in copies
    ]


class _Versions:
    """The distinct texts so far, each the union of some copies."""

    def __init__(self, has_ids: bool) -> None:
        self._has_ids = has_ids
        self.texts: list[dict[Place, tuple[str, ...]]] = []
        self._index: dict[Hashable, list[int]] = defaultdict(list)

    def _index_keys(self, key: Hashable, copy: Copy) -> list[Hashable]:
        return [key] if self._has_ids else [hash((key, it)) for it in copy[:_INDEXED_PLACES]]

    def add(self, key: Hashable, copy: Copy, number: int | None = None) -> None:
        if number is None:
            number = len(self.texts)
            self.texts.append({})
        self.texts[number].update(copy)
        for index_key in self._index_keys(key, copy):
            if len(numbers := self._index[index_key]) < _MOST_RIVALS and number not in numbers:
                numbers.append(number)

    def fitting(self, key: Hashable, copy: Copy) -> list[int]:
        """The numbers of the texts that a copy could be a part of."""
        listed = filter(None, map(self._index.get, self._index_keys(key, copy)))
        rivals = {number for numbers in islice(sorted(listed, key=len), 4) for number in numbers}
        return [number for number in sorted(rivals) if self._fits(copy, self.texts[number])]

    def _fits(self, copy: Copy, text: dict[Place, tuple[str, ...]]) -> bool:
        if any(text.get(place, own) != own for place, own in copy):
            return False
        shared = sum(place in text for place, _ in copy)
        return self._has_ids or shared >= max(min(len(copy), len(text)) / 2, min(len(copy), 2))


class Extent(NamedTuple):
    """What a text's places say about the words that it may lack."""

    first: float
    last: float
    latest_start: float
    """The highest position at which the text, or its numbering, starts."""
    least_step: float
    largest_step: float
    ends_sentence: bool

    @classmethod
    def of(cls, copy: Copy) -> "Extent":
        positions = [position for (_, position), _ in copy]
        starts = [after for before, after in pairwise(positions) if after <= before]
        steps = [after - before for before, after in pairwise(positions) if after > before]
        last_word = next((own[-1] for _, own in reversed(copy) if own[-1]), "")
        bounds = min(steps, default=float("inf")), max(steps, default=0)
        latest = max(positions[0], *starts, 0)
        return cls(positions[0], positions[-1], latest, *bounds, ends_sentence(last_word))


def lacking_words(extents: Iterable[Extent]) -> set[Extent]:
    """The extents with a gap, or that start or end unlike the others."""
    every = list(extents)
    distinct = sorted(set(every))
    step = min((it.least_step for it in distinct), default=1)
    step = step if step == 10 else 1
    # Positions may also run on from one text to the next.
    run_on = len(distinct) > 1 and all(a.last < b.first for a, b in pairwise(distinct))
    start = min(distinct[0].first, step) if distinct else 0
    stops_are_usual = sum(it.ends_sentence for it in every) >= 0.8 * len(every)
    return {
        it
        for it in distinct
        if it.largest_step > step
        or (it.latest_start > start and not run_on)
        or (stops_are_usual and not it.ends_sentence)
    }
