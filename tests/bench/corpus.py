"""Seeded text in six languages, which no cache of results has seen."""

import csv
import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from predictor.text.samples import sample_words

LANGUAGES = ("en", "de", "es", "ru", "fi", "he")
_TEXT_WORDS = (8, 80)


def texts(words: int, seed: int = 0) -> Iterator[tuple[str, list[str]]]:
    """Languages and texts of 8 to 80 words, with `words` in all."""
    draw = random.Random(words + seed)
    for code in cycle(LANGUAGES):
        if not words:
            return
        size = min(draw.randint(*_TEXT_WORDS), words)
        words -= size
        yield code, sample_words(code, size, draw.random())


def pastes(words: int, seed: int) -> Iterator[str]:
    """Endless texts of one size, a language at a time."""
    draw = random.Random(seed)
    return (" ".join(sample_words(code, words, draw.random())) for code in cycle(LANGUAGES))


def write_table(folder: Path, words: int, seed: int = 0) -> Path:
    """A row for each word. The languages are left to detection."""
    path = folder / f"table-{words}-{seed}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("text_id", "word_id", "word"))
        for number, (_, text) in enumerate(texts(words, seed)):
            writer.writerows((number, place, word) for place, word in enumerate(text))
    return path
