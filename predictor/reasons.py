"""Why the forest gives a word its total reading time: exact Shapley values of feature groups."""

from math import comb
from typing import TypedDict

import numpy as np

from predictor.errors import InputError
from predictor.features.sounds import SOUND_FEATURES
from predictor.models.base import Model
from predictor.models.forest import Predictor
from predictor.models.measures import TRT
from predictor.text.prepare import Text

GROUPS = ("length", "rarity", "sound", "position", "neighbours", "kind of word")

_MEMBERS = {
    "length": {"length", "width", "parts"},
    "rarity": {"zipf", "stem_zipf", "stem_share", "mentions"},
    "sound": set(SOUND_FEATURES),
    "kind of word": {"capital", "digits", "concreteness", "imageability"},
}
_COMPARED_WORDS = 48


class Reasons(TypedDict):
    average_ms: float
    """The forest's time for the words that this one is compared with."""
    trt_ms: float
    groups: dict[str, float]
    """What each adds to the average, in ms. Together they make up the whole difference."""


def group_of(feature: str) -> str:
    """The features of the language land in `position`, and add nothing within one text."""
    if feature[-2] in "+-":
        return "neighbours"
    return next((group for group, names in _MEMBERS.items() if feature in names), "position")


def reasons_for(forest: Model, text: Text, start: int) -> Reasons:
    """For the word that starts at `start`, against words spread evenly over the same text."""
    assert isinstance(forest, Predictor)
    starts = [first for first, _ in text.spans]
    if start not in starts:
        raise InputError("No word of the text starts there.")
    others = np.unique(np.linspace(0, len(starts) - 1, _COMPARED_WORDS).round().astype(int))
    word, *rest = _feature_rows(forest, text, np.array([starts.index(start), *others]))

    # Each subset of the groups takes the word's features, and leaves the rest as they were.
    subsets = np.arange(2 ** len(GROUPS))
    bits = np.array([GROUPS.index(group_of(name)) for name in forest.manifest.features])
    from_word = (subsets[:, None, None] >> bits) & 1
    mixed = np.where(from_word, word, np.array(rest)).reshape(-1, len(word))
    times = forest.manifest.level(text.language.code).apply(forest.trees.begin(mixed)())[:, TRT]
    worth = times.reshape(len(subsets), -1).mean(1)

    def shapley(bit: int) -> float:
        without = subsets[(subsets & bit) == 0]
        orders = [len(GROUPS) * comb(len(GROUPS) - 1, int(n).bit_count()) for n in without]
        return float(((worth[without | bit] - worth[without]) / orders).sum())

    return {
        "average_ms": round(float(worth[0]), 1),
        "trt_ms": round(float(worth[-1]), 1),
        "groups": {group: round(shapley(1 << n), 1) for n, group in enumerate(GROUPS)},
    }


def _feature_rows(model: Model, text: Text, words: np.ndarray) -> np.ndarray:
    """Only the sentences that hold these words are looked at."""
    firsts = np.array([sentence.words_before for sentence in text.sentences])
    holders = [text.sentences[n] for n in np.unique(firsts.searchsorted(words, "right") - 1)]
    present = np.concatenate([np.arange(len(s)) + s.words_before for s in holders])
    return model.features(holders)[present.searchsorted(words)]
