"""Lists of words or pieces with their Zipf values, held compactly."""

import json
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq

PIECES = Path(__file__).parent.parent / "weights" / "pieces.json"
"""The table for the languages that wordfreq lacks, which `dwellmap pieces` writes."""
WORD_START = "▁"
"""The mark on a piece that starts a word."""

_LONGEST_PIECE = 16

Bins = list[list[str]]
"""Entries by frequency: bin n holds those of 10 ** (-n / 100)."""


def has_list(code: str, size: str = "best") -> bool:
    return code in wordfreq.available_languages(size)


def read_bins(code: str, size: str = "best") -> Bins:
    """A language's words. For one that wordfreq lacks, they are only some of its common ones."""
    if not has_list(code):
        return list(read_pieces(code)["words"])
    return list(wordfreq.read_cBpack(wordfreq.available_languages(size)[code]))


def read_pieces(code: str) -> dict[str, Any]:
    """A language's `pieces` and common `words` as bins, and the `weights` of its estimate."""
    return dict(json.loads(PIECES.read_bytes())[code])


def _hashes(words: Iterable[str]) -> Iterator[int]:
    """The hashes of the words' UTF-8.

    A string hashes by its bytes in memory, which "来" and "eg" share.
    """
    return map(hash, map(str.encode, words))


class ZipfList:
    """A list held as sorted hashes: as dictionaries, all languages would take a gigabyte."""

    def __init__(self, bins: Bins) -> None:
        zipfs = np.repeat(9 - np.arange(len(bins)) / 100, [len(words) for words in bins])
        hashes = np.fromiter(_hashes(chain.from_iterable(bins)), np.int64, len(zipfs))
        order = np.argsort(hashes)
        self._hashes, self._zipfs = hashes[order], zipfs[order].astype(np.float32)
        self.rarest = float(zipfs[-1])

    def zipf(self, key: str) -> float:
        """An entry's Zipf, or 0."""
        wanted = hash(key.encode())
        place = int(self._hashes.searchsorted(wanted)) % len(self._hashes)
        return self._zipfs.item(place) if self._hashes.item(place) == wanted else 0.0

    def zipfs(self, keys: list[str]) -> np.ndarray:
        hashes = np.fromiter(_hashes(keys), np.int64, len(keys))
        found = self._hashes.searchsorted(hashes) % len(self._hashes)
        return np.where(self._hashes[found] == hashes, self._zipfs[found], 0)

    def split(self, key: str) -> list[str]:
        """The likeliest way to make a key of entries. A character in none stands alone."""
        cuts = [
            (start, end)
            for end in range(1, len(key) + 1)
            for start in range(max(end - _LONGEST_PIECE, 0), end)
        ]
        zipfs = self.zipfs([key[start:end] for start, end in cuts]).tolist()
        best: list[tuple[float, list[str]]] = [(0.0, []), *[(-math.inf, [])] * len(key)]
        for (start, end), zipf in zip(cuts, zipfs, strict=True):
            if (zipf or end - start == 1) and (score := best[start][0] + zipf - 9) > best[end][0]:
                best[end] = score, [*best[start][1], key[start:end]]
        return best[-1][1]
