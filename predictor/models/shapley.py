"""Why a word gets its time: exact Shapley values of groups of features."""

from collections.abc import Callable, Sequence
from math import comb
from typing import TypedDict

import numpy as np

from predictor.features.matrix import FEATURES
from predictor.text.prepare import Text
from predictor.text.sentences import Sentence, word_languages

_COMPARED_WORDS = 48


class Explanation(TypedDict):
    """A word's total reading time, split into the parts that set it apart within its text."""

    average_ms: float
    """The mean time of the words that it is compared with."""
    trt_ms: float
    groups: dict[str, float]
    """What each group of features adds to the average. Together they make up the difference."""


def compared_words(text: Text, word: int) -> tuple[list[Sentence], np.ndarray]:
    """The sentences that hold a word and others spread evenly over the text, and their rows there.

    The word's own row comes first. The others are in its language.
    """
    languages = np.array(word_languages(text.sentences))
    alike = np.flatnonzero(languages == languages[word])
    others = np.unique(np.linspace(0, len(alike) - 1, _COMPARED_WORDS).round().astype(int))
    words = np.array([word, *alike[others]])
    firsts = np.array([sentence.words_before for sentence in text.sentences])
    holders = [text.sentences[n] for n in np.unique(firsts.searchsorted(words, "right") - 1)]
    present = np.concatenate([np.arange(len(s)) + s.words_before for s in holders])
    return holders, present.searchsorted(words)


def shapley_values(
    features: np.ndarray, names: Sequence[str], trt_ms: Callable[[np.ndarray], np.ndarray]
) -> dict[str, float]:
    """Each group's share of the gap in `trt_ms` between the first row and the others' mean."""
    groups = [group for group in dict.fromkeys(FEATURES[name] for name in names) if group]
    bit_of: dict[str | None, int] = {group: 1 << n for n, group in enumerate(groups)}
    # Each subset of the groups takes the word's features, and leaves the rest as they were.
    subsets = np.arange(2 ** len(groups))
    from_word = subsets[:, None, None] & np.array([bit_of.get(FEATURES[n], 0) for n in names])
    mixed = np.where(from_word, features[0], features[1:]).reshape(-1, len(names))
    worth = trt_ms(mixed).reshape(len(subsets), -1).mean(1)

    def value(bit: int) -> float:
        without = subsets[(subsets & bit) == 0]
        orders = [len(groups) * comb(len(groups) - 1, int(n).bit_count()) for n in without]
        return float(((worth[without | bit] - worth[without]) / orders).sum())

    return {group: value(bit_of[group]) for group in groups}
