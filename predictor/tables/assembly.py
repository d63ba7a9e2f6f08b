"""Puts each text together from its readers' copies, from which rows may have been removed."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple

import regex

from predictor.runtime.supervision import interruptible
from predictor.tables.cells import ends_sentence

Place = tuple[float, float]
"""A sentence's number, and a position."""
Copy = tuple[tuple[Place, tuple[str, ...]], ...]
"""A text as one reader's rows have it: its places in order, each with what stands there."""

_Text = dict[Place, tuple[str, ...]]

_HYPHENATED = regex.compile(r"\w\p{Pd}+\w")
_INDEXED_PLACES = 30
_MOST_RIVALS = 50


class Assembled(NamedTuple):
    whole: Copy
    moves: dict[Place, Place]
    """Where the copy's places are in it, if a line break has shifted them."""


def assemble(copies: Sequence[tuple[Hashable, Copy]], has_ids: bool) -> list[Assembled]:
    """Each copy with the places that it lacks, from the others under its key that agree with it.

    Without ids, the keys do not tell texts apart, and copies must also share half of their places.
    A copy that fits several texts gets only the words on which they agree.
    """
    versions = _Versions(copies, has_ids)
    rejoined = [versions.rejoined(key, copy) for key, copy in interruptible(copies)]
    if any(moves for _, moves in rejoined):
        copies = [(key, copy) for (key, _), (copy, _) in zip(copies, rejoined, strict=True)]
        versions = _Versions(copies, has_ids)
    return [
        Assembled(versions.completed(key, copy), moves)
        for (key, copy), (_, moves) in interruptible(zip(copies, rejoined, strict=True))
    ]


class _Versions:
    """The distinct texts among some copies, each the union of those that agree."""

    def __init__(self, copies: Sequence[tuple[Hashable, Copy]], has_ids: bool) -> None:
        self._has_ids = has_ids
        self._texts: list[_Text] = []
        self._index: dict[Hashable, list[int]] = defaultdict(list)
        self._shared: dict[tuple[int, ...], Copy] = {}
        for key, copy in interruptible(sorted(copies, key=lambda pair: (-len(pair[1]), pair[1]))):
            if len(fitting := self._fitting(key, copy)) < 2:
                self._add(key, copy, *fitting)

    def completed(self, key: Hashable, copy: Copy) -> Copy:
        if not (fitting := self._fitting(key, copy)):
            return copy
        if fitting not in self._shared:
            shared = set.intersection(*({*self._texts[n].items()} for n in fitting))
            self._shared[fitting] = tuple(sorted(shared))
        whole = self._shared[fitting]
        return whole if {*copy} <= {*whole} else tuple(sorted({*whole, *copy}))

    def rejoined(self, key: Hashable, copy: Copy) -> tuple[Copy, dict[Place, Place]]:
        """A copy as another text numbers it, if that has whole the words that this has broken."""
        for text in (self._texts[number] for number in self._rivals(key, copy)):
            if breaks := _breaks(copy, text):
                moves = {(s, at): (s, at - bisect_left(breaks, at)) for (s, at), _ in copy}
                pieces = {*breaks, *(at + 1 for at in breaks)}
                kept = tuple((moves[place], own) for place, own in copy if place[1] not in pieces)
                if self._fits(kept, text) and all(
                    moves[p] in text for p in moves if p[1] in pieces
                ):
                    return kept, moves
        return copy, {}

    def _index_keys(self, key: Hashable, copy: Copy) -> list[Hashable]:
        return [key] if self._has_ids else [hash((key, it)) for it in copy[:_INDEXED_PLACES]]

    def _add(self, key: Hashable, copy: Copy, number: int | None = None) -> None:
        if number is None:
            number = len(self._texts)
            self._texts.append({})
        self._texts[number].update(copy)
        for index_key in self._index_keys(key, copy):
            if len(numbers := self._index[index_key]) < _MOST_RIVALS and number not in numbers:
                numbers.append(number)

    def _rivals(self, key: Hashable, copy: Copy) -> list[int]:
        """The texts that share a copy's key and, without ids, one of its rarer words."""
        listed = sorted(filter(None, map(self._index.get, self._index_keys(key, copy))), key=len)
        shared = islice((numbers for numbers in listed if len(numbers) > 1), 3)
        return sorted({number for numbers in (*listed[:3], *shared) for number in numbers})

    def _fitting(self, key: Hashable, copy: Copy) -> tuple[int, ...]:
        """The numbers of the texts that a copy could be a part of."""
        return tuple(n for n in self._rivals(key, copy) if self._fits(copy, self._texts[n]))

    def _fits(self, copy: Copy, text: _Text) -> bool:
        if any(text.get(place, own) != own for place, own in copy):
            return False
        shared = sum(place in text for place, _ in copy)
        return self._has_ids or shared >= max(min(len(copy), len(text)) / 2, min(len(copy), 2))


def _breaks(copy: Copy, text: _Text) -> list[float]:
    """The copy's positions at which a hyphenated word of the text has become two areas."""
    breaks: list[float] = []
    agreed = min(copy[0][0][1], 1) - 1
    for (sentence, position), own in copy:
        there = text.get((sentence, position - len(breaks)))
        if there == own:
            agreed = position
        elif there and not (breaks and position == breaks[-1] + 1):
            # Either piece's row may be missing, so the word may lie anywhere since they agreed.
            since = range(int(agreed) + 1, int(position) + 1)[-_INDEXED_PLACES:]
            words = {at: text.get((sentence, at - len(breaks)), ("",))[0] for at in since}
            at = next((at for at, word in words.items() if _HYPHENATED.search(word)), None)
            is_piece = at is not None and (position > at + 1 or own[0] in words[at])
            if at is None or not is_piece:
                return []
            breaks.append(at)
            agreed = at + 1
    return breaks


class Extent(NamedTuple):
    """What a text's places say about the words that it may lack."""

    first: float
    last: float
    latest_start: float
    """The highest position at which the text, or its numbering, starts."""
    least_step: float
    largest_step: float
    starts_small: bool
    ends_sentence: bool

    @classmethod
    def of(cls, copy: Copy) -> "Extent":
        positions = [position for (_, position), _ in copy]
        starts = [after for before, after in pairwise(positions) if after <= before]
        steps = [after - before for before, after in pairwise(positions) if after > before]
        last_word = next((own[-1] for _, own in reversed(copy) if own[-1]), "")
        bounds = min(steps, default=float("inf")), max(steps, default=0)
        is_small = copy[0][1][0][:1].islower()
        latest = max(positions[0], *starts, 0)
        return cls(positions[0], positions[-1], latest, *bounds, is_small, ends_sentence(last_word))


def lacking_words(extents: Iterable[Extent]) -> set[Extent]:
    """The extents with a gap, or that start or end unlike the others."""
    every = list(extents)
    distinct = sorted(set(every))
    step = min((it.least_step for it in distinct), default=1)
    step = step if step == 10 else 1
    # Positions may also run on from one text to the next.
    run_on = len(distinct) > 1 and all(a.last < b.first for a, b in pairwise(distinct))
    start, alike = max(Counter(it.first for it in every).items(), key=itemgetter(1), default=(0, 0))
    # Where texts start at many numbers, only a small letter shows that the start is gone.
    has_usual_start = start <= step and alike >= 0.7 * len(every)
    start = start if has_usual_start else step
    stops_are_usual = sum(it.ends_sentence for it in every) >= 0.8 * len(every)
    return {
        it
        for it in distinct
        if it.largest_step > step
        or (it.latest_start > start and not run_on and (has_usual_start or it.starts_small))
        or (stops_are_usual and not it.ends_sentence)
    }
