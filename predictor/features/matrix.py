"""The feature matrix, a row a word, shared by training and serving."""

from collections.abc import Iterable, Sequence

import numpy as np

from predictor.features.contextual import CONTEXT_FEATURES
from predictor.features.lexical import LEXICAL_FEATURES, WORD_FEATURES, Entry, look_up_all
from predictor.features.providers import Context, ContextFeatures, Predictability, WordFeatures
from predictor.text.sentences import Sentence

_PROVIDERS: list[WordFeatures | ContextFeatures] = [*WORD_FEATURES, *CONTEXT_FEATURES]

FEATURES = {name: provider.group for provider in _PROVIDERS for name in provider.names}
"""Every feature's name, with its group in "why this word"."""
RETIRED = {name for provider in CONTEXT_FEATURES if provider.retired for name in provider.names}


def feature_matrix(
    sentences: Sequence[Sentence],
    names: Sequence[str],
    entries: Iterable[Entry] | None = None,
    predictability: Predictability | None = None,
) -> np.ndarray:
    """A column for each named feature. `entries` are the words', if they have been looked up."""
    rows = [entry.features for entry in entries or look_up_all(sentences)]
    lexical = np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)
    columns = dict(zip(LEXICAL_FEATURES, lexical.T, strict=True))
    context = Context(sentences, dict(columns), predictability)
    for provider in CONTEXT_FEATURES:
        if not set(provider.names).isdisjoint(names):
            columns.update(zip(provider.names, provider.values(context), strict=True))
    return np.array([columns[name] for name in names], np.float32).T.copy()
