"""Scores sentences into the words that the page, the API and Python all return."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypedDict, TypeVar, cast

import numpy as np

from predictor.features.lexical import look_up
from predictor.models.base import OUTPUTS, PREDICTORS, Model, check_predictor, load_model
from predictor.text.prepare import prepare_text
from predictor.text.sentences import Sentence
from predictor.threads import ahead, giving_way

_WORDS_AT_ONCE = 10_000

Item = TypeVar("Item")

FIELDS = (*OUTPUTS, "length", "zipf", "ipa")
"""What is said of each word. Stored results rely on this order, so new fields go last."""

Scores = list[Any]
"""A word's value for each of FIELDS."""


class ScoredWord(TypedDict):
    text: str
    start: int
    end: int
    ffd_ms: float
    ffd_sd_ms: float
    trt_ms: float
    trt_sd_ms: float
    fix_prob: float
    expected_ms: float
    ffd_low_ms: float
    ffd_high_ms: float
    trt_low_ms: float
    trt_high_ms: float
    length: int
    zipf: float
    ipa: str | None


class Prediction(TypedDict):
    language: str
    tier: str
    model: str
    words: list[ScoredWord]


def predict(
    text: str,
    language: str | None = None,
    predictor: str = PREDICTORS[0],
    *,
    model: Path | str | None = None,
    exact: bool = False,
) -> Prediction:
    """Predict how long readers dwell on each word of `text`.

    The language is detected unless given. `model` is a folder that `dwellmap train` wrote.
    `exact` runs the adapter in full precision, which is several times slower.
    Raises InputError for a text or an option that cannot be used, and ModelUnavailableError
    if the predictor's files cannot be had.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    check_predictor(predictor)
    prepared = prepare_text(text, language)
    loaded = load_model(predictor, model, exact)
    return {
        "language": prepared.language.code,
        "tier": prepared.language.tier,
        "model": loaded.version,
        "words": place_words(text, prepared.spans, score_sentences(loaded, prepared.sentences)),
    }


def score_sentences(model: Model, sentences: Sequence[Sentence]) -> Iterator[Scores]:
    """Each word's scores, in order. Inference has started when this returns.

    Memory does not grow with the number of sentences.
    """
    parts = in_chunks(sentences, len, _WORDS_AT_ONCE, _WORDS_AT_ONCE)
    begun = ahead((part, model.begin(part)) for part in parts)
    return chain.from_iterable(_with_covariates(part, scores()) for part, scores in begun)


def _with_covariates(sentences: Sequence[Sentence], scores: np.ndarray) -> list[Scores]:
    rows: list[Scores] = scores.tolist()
    entries = (look_up(word, s.language) for s in giving_way(sentences) for word in s.words)
    for row, entry in zip(rows, entries, strict=True):
        row += entry.length, entry.zipf, entry.ipa
    return rows


def place_words(
    text: str, spans: Iterable[Sequence[int]], scores: Iterable[Scores]
) -> list[ScoredWord]:
    names = ("text", "start", "end", *FIELDS)
    return [
        cast(ScoredWord, dict(zip(names, (text[start:end], start, end, *values), strict=True)))
        for (start, end), values in zip(spans, scores, strict=True)
    ]


def in_chunks(
    items: Iterable[Item], words: Callable[[Item], int], first: int, most: int
) -> Iterator[list[Item]]:
    """Chunks that start at about `first` words, for a quick first result, and double to `most`."""
    chunk: list[Item] = []
    size, wanted = 0, first
    for item in items:
        chunk.append(item)
        size += words(item)
        if size >= wanted:
            yield chunk
            chunk, size, wanted = [], 0, min(2 * wanted, most)
    if chunk:
        yield chunk
