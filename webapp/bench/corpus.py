"""Seeded text with a natural vocabulary, which no cache has seen."""

import csv
import random
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, cycle
from pathlib import Path

from predictor.features.frequency import read_bins

LANGUAGES = ("en", "de", "es", "ru", "fi", "he")
_TEXT_WORDS = (8, 80)
_SENTENCE_WORDS = 15


@cache
def _vocabulary(code: str) -> tuple[list[str], list[float]]:
    listed = [
        (w, 10 ** (-n / 100)) for n, ws in enumerate(read_bins(code)) for w in ws if w.isalpha()
    ]
    return [word for word, _ in listed], list(accumulate(share for _, share in listed))


def words(code: str, count: int, draw: random.Random) -> list[str]:
    """Drawn at their real frequencies, with capitals and full stops."""
    vocabulary, weights = _vocabulary(code)
    drawn = draw.choices(vocabulary, cum_weights=weights, k=count)
    for start in range(0, count, _SENTENCE_WORDS):
        drawn[start] = drawn[start].capitalize()
        drawn[start - 1] += "."
    return drawn


def write_table(path: Path, count: int) -> None:
    """A row for each word, in distinct texts of mixed languages that are left to detection."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text_id", "word_id", "word"), *_rows(count)])


def _rows(count: int) -> Iterator[tuple[int, int, str]]:
    draw = random.Random(count)
    for text, code in enumerate(cycle(LANGUAGES)):
        if not count:
            return
        size = min(draw.randint(*_TEXT_WORDS), count)
        count -= size
        for position, word in enumerate(words(code, size, draw)):
            yield text, position, word
