"""Iterators that cut work into chunks, and keep the next chunk under way."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_chunks(
    items: Iterable[Item], words: Callable[[Item], int], first: int, most: int
) -> Iterator[list[Item]]:
    """Chunks that start at about `first` words, for a quick first result, and double to `most`."""
    chunk: list[Item] = []
    size, wanted = 0, first
    for item in items:
        chunk.append(item)
        size += words(item)
        if size >= wanted:
            yield chunk
            chunk, size, wanted = [], 0, min(2 * wanted, most)
    if chunk:
        yield chunk


def by_size(items: Iterable[Item], size: Callable[[Item], int], budget: int) -> list[list[Item]]:
    """Batches of items of like size, each within a budget that counts padding to its largest."""
    batches: list[list[Item]] = []
    for item in sorted(items, key=size):
        if not batches or (len(batches[-1]) + 1) * size(item) > budget:
            batches.append([])
        batches[-1].append(item)
    return batches


def ahead(items: Iterable[Item], by: int = 1) -> Iterator[Item]:
    """The same items, made `by` items before they are handed on. The first are made at once."""
    remaining = iter(items)
    held = list(islice(remaining, by))

    def handed_on() -> Iterator[Item]:
        for item in remaining:
            held.append(item)
            yield held.pop(0)
        yield from held

    return handed_on()
