"""The feature matrix, a row a word, shared by training and serving."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from predictor.features.frequency import frequency_list
from predictor.features.lexical import LEXICAL_FEATURES, look_up
from predictor.languages import LANGUAGES
from predictor.text.sentences import Sentence
from predictor.threads import giving_way

_NEIGHBOURS = {
    -2: ("width", "zipf"),
    -1: ("width", "zipf", "trailing_punctuation", "capital"),
    1: ("width", "zipf", "trailing_punctuation", "capital"),
    2: ("width", "zipf"),
}
_RECORDED = [code for code, language in LANGUAGES.items() if language.tier != "estimated"]

FEATURES = (
    *LEXICAL_FEATURES,
    *(f"{name}{step:+}" for step, names in _NEIGHBOURS.items() for name in names),
    "place_in_sentence",
    "left_in_sentence",
    "place_in_text",
    "left_in_text",
    "sentences_before",
    "mentions",
    "language_length",
    *(f"is_{code}" for code in _RECORDED),
)


def feature_matrix(sentences: Sequence[Sentence]) -> np.ndarray:
    """Columns follow FEATURES. A neighbour beyond the sentence is all zeros."""
    rows = [look_up(word, s.language).features for s in giving_way(sentences) for word in s.words]
    lexical = np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)
    column = dict(zip(LEXICAL_FEATURES, lexical.T, strict=True))
    sizes = np.array([len(sentence.words) for sentence in sentences])
    starts = np.cumsum(sizes) - sizes

    def per_word(values: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.repeat(values, sizes)

    place = np.arange(len(lexical)) - per_word(starts)
    left = per_word(sizes) - place - 1
    for step, names in _NEIGHBOURS.items():
        exists = (place >= -step) & (left >= step)
        for name in names:
            column[f"{name}{step:+}"] = np.roll(column[name], -step) * exists
    column["place_in_sentence"] = place
    column["left_in_sentence"] = left
    column["place_in_text"] = place + per_word([s.words_before for s in sentences])
    column["left_in_text"] = left + per_word([s.words_after for s in sentences])
    column["sentences_before"] = per_word([s.sentences_before for s in sentences])
    column["mentions"] = np.concatenate([sentence.mentions for sentence in sentences])
    column["language_length"] = per_word([_usual_length(s.language) for s in sentences])
    languages = per_word(np.array([sentence.language for sentence in sentences]))
    column |= {f"is_{code}": languages == code for code in _RECORDED}
    return np.array([column[name] for name in FEATURES], np.float32).T.copy()


@cache
def _usual_length(code: str) -> float:
    """How long the language's common words are, which sets what counts as a long word in it."""
    return float(np.mean([len(word) for word in frequency_list(code).common]))
