"""Seeded text with a natural vocabulary, for calibrating and for measuring speed."""

import random
from functools import cache
from itertools import accumulate

from predictor.text.word_lists import read_bins

_SENTENCE_WORDS = 15


def sample_words(code: str, count: int, seed: float, size: str = "best") -> list[str]:
    """Words drawn at their real frequencies, with capitals and full stops."""
    vocabulary, weights = _vocabulary(code, size)
    drawn = random.Random(seed).choices(vocabulary, cum_weights=weights, k=count)
    for start in range(0, count, _SENTENCE_WORDS):
        drawn[start] = drawn[start].capitalize()
        drawn[start - 1] += "."
    return drawn


@cache
def _vocabulary(code: str, size: str) -> tuple[list[str], list[float]]:
    bins = enumerate(read_bins(code, size))
    listed = [(word, 10 ** (-n / 100)) for n, words in bins for word in words if word.isalpha()]
    return [word for word, _ in listed], list(accumulate(share for _, share in listed))
