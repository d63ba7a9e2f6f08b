"""The two kinds of feature provider, by the context that they need.

A provider declares its features' names and their group in "why this word". Models find features by
name, so a name is never given another meaning.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from predictor.text.sentences import Sentence


class Spelling(NamedTuple):
    """A word without its context."""

    form: str
    letters: str
    """The form without the punctuation around it."""
    language: str
    ipa: str | None
    frequencies: tuple[float, float, float]
    """Its Zipf, its stem's Zipf, and the share of it that the stem covers."""


class WordFeatures(NamedTuple):
    """Features that need the word alone. They are worked out once for each distinct word."""

    names: tuple[str, ...]
    group: str
    values: Callable[[Spelling], Iterable[float]]


class Predictability(NamedTuple):
    """What a causal language model makes of each word. All is NaN for a word that it skipped."""

    surprisal: np.ndarray
    """In bits, over all of the word's tokens."""
    first_surprisal: np.ndarray
    """That of its first token alone."""
    entropy: np.ndarray
    """The model's uncertainty about that token, in bits."""
    states: np.ndarray
    """The model's middle layer at the word's last token."""


class Context:
    """Some sentences, with arrays that have a value for each of their words."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        lexical: dict[str, np.ndarray],
        predictability: Predictability | None = None,
    ) -> None:
        self.sentences, self.predictability = sentences, predictability
        self.lexical = lexical
        """The word features, by name."""
        self._sizes = np.array([len(sentence) for sentence in sentences])
        self._starts = self._sizes.cumsum() - self._sizes
        self.place = np.arange(self._sizes.sum()) - self.per_word(self._starts)
        """How many words come before it in its sentence."""
        self.left = self.per_word(self._sizes) - self.place - 1
        """How many come after it."""

    def per_word(self, by_sentence: Sequence[float] | np.ndarray) -> np.ndarray:
        """Each sentence's value, repeated for its words."""
        return np.repeat(by_sentence, self._sizes)

    def joined(self, name: str) -> np.ndarray:
        """A field in which each sentence has a value for each of its words."""
        values = chain.from_iterable(map(attrgetter(name), self.sentences))
        return np.fromiter(values, np.float32, len(self.place))

    def neighbour(self, values: np.ndarray, step: int) -> np.ndarray:
        """The value of the word so many steps on. Beyond the sentence it is zero."""
        return np.where((self.place >= -step) & (self.left >= step), np.roll(values, -step), 0)

    def nearby_mean(self, values: np.ndarray, reach: int) -> np.ndarray:
        """The mean over the word and those within reach of it in its sentence."""
        total = np.sum([self.neighbour(values, step) for step in range(-reach, reach + 1)], axis=0)
        mean: np.ndarray = total / (self.place.clip(max=reach) + self.left.clip(max=reach) + 1)
        return mean

    def sentence_mean(self, values: np.ndarray) -> np.ndarray:
        return self.per_word(np.add.reduceat(values, self._starts, dtype=float) / self._sizes)


class ContextFeatures(NamedTuple):
    """Features that need the word's sentence, and what that records of its text."""

    names: tuple[str, ...]
    group: str | None
    """The group, or None for features that all words of a text share and so explain none."""
    values: Callable[[Context], Iterable[np.ndarray]]
    retired: bool = False
    """Whether they are only for models that were trained on them. No new model is."""
