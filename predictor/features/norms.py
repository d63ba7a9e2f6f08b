"""Estimated concreteness and imageability, looked up in a table that ships with the weights."""

import io
import zlib
from functools import cache
from pathlib import Path

import numpy as np
from wordfreq.preprocess import preprocess_text

NORMS = ("concreteness", "imageability")
TABLE = Path(__file__).parent.parent / "weights" / "norms.npz"
STEPS_A_POINT = 10
"""The stored steps in one point of a rating, which runs from 1 to 7."""

_MIDDLE = (4.0, 4.0)


def key(word: str) -> int:
    return zlib.crc32(word.encode())


def norms(word: str, code: str) -> tuple[float, ...]:
    """The ratings of the word, or of its stem, or the middle of the scale."""
    ratings = _table(code)
    word = preprocess_text(word[:40], code)
    for size in range(len(word), (len(word) - 1) // 2, -1):
        if found := ratings.get(key(word[:size])):
            return found
    return _MIDDLE


@cache
def table_bytes() -> bytes:
    """The table's file, read once so that a process keeps to the one that its versions name."""
    return TABLE.read_bytes()


@cache
def _table(code: str) -> dict[int, tuple[float, ...]]:
    with np.load(io.BytesIO(table_bytes())) as table:
        keys, ratings = table[f"{code}.keys"], table[f"{code}.ratings"] / STEPS_A_POINT
    # Backwards, so that of two words with one key the first counts.
    return dict(zip(keys[::-1].tolist(), map(tuple, ratings[::-1].tolist()), strict=True))
