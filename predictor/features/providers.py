"""The two kinds of feature provider, by the context that they need.

A provider declares its features' names and their group in "why this word". Models find features by
name, so a name is never given another meaning.
"""

from collections.abc import Callable, Iterable, Sequence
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


class Context:
    """Some sentences, with arrays that have a value for each of their words."""

    def __init__(self, sentences: Sequence[Sentence], lexical: dict[str, np.ndarray]) -> None:
        self.sentences = sentences
        self.lexical = lexical
        """The word features, by name."""
        self._sizes = np.array([len(sentence) for sentence in sentences])
        self.place = np.arange(self._sizes.sum()) - self.per_word(
            self._sizes.cumsum() - self._sizes
        )
        """How many words come before it in its sentence."""
        self.left = self.per_word(self._sizes) - self.place - 1
        """How many come after it."""

    def per_word(self, by_sentence: Sequence[float] | np.ndarray) -> np.ndarray:
        """Each sentence's value, repeated for its words."""
        return np.repeat(by_sentence, self._sizes)


class ContextFeatures(NamedTuple):
    """Features that need the word's sentence, and what that records of its text."""

    names: tuple[str, ...]
    group: str | None
    """The group, or None for features that all words of a text share and so explain none."""
    values: Callable[[Context], Iterable[np.ndarray]]
