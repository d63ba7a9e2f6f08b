"""Estimated concreteness and imageability, looked up in a table that ships with the weights."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np
from wordfreq.preprocess import preprocess_text

NORMS = ("concreteness", "imageability")
TABLE = Path(__file__).parent.parent / "weights" / "norms.npz"
STEPS_A_POINT = 10
"""Ratings run from 1 to 7 and are stored in tenths."""

_MIDDLE = (4.0, 4.0)


def key(word: str) -> int:
    return zlib.crc32(word.encode())


def norms(word: str, code: str) -> tuple[float, ...]:
    """The ratings of the word, or of its stem, or the middle of the scale."""
    keys, ratings = _table(code)
    word = preprocess_text(word[:40], code)
    stems = [key(word[:size]) for size in range(len(word), (len(word) - 1) // 2, -1)]
    wanted = np.array(stems, np.uint32)
    places = keys.searchsorted(wanted) % len(keys)
    found = places[keys[places] == wanted]
    return tuple(ratings[found[0]] / STEPS_A_POINT) if len(found) else _MIDDLE


@cache
def _table(code: str) -> tuple[np.ndarray, np.ndarray]:
    with np.load(TABLE) as table:
        return table[f"{code}.keys"], table[f"{code}.ratings"]
