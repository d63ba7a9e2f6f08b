"""The library in this process: its rate, where its time goes, and what speed costs in accuracy."""

import gc
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from predictor import PREDICTORS, load, predict, score_frame
from predictor.features import lexical
from predictor.features.matrix import feature_matrix
from predictor.measures import CORE_MEASURES
from predictor.models import adapter
from predictor.models.gpu import has_gpu
from predictor.text.paragraphs import find_languages
from predictor.text.prepare import prepare_words
from tests.bench import baseline, corpus
from tests.bench.figures import Figure, Sizes
from tests.support.texts import PREDICTED, scores

TRT = PREDICTED.index("trt_ms")
TIMES_BASELINE = {"adapter": 3 if has_gpu() else 10, "forest": 50}


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def python(sizes: Sizes) -> Iterator[Figure]:
    """`score_frame`, `predict_many` and `predict`, with models loaded and no word remembered."""
    yield Figure("Baseline", baseline.words_a_second(), "words/s")
    gc.set_threshold(700)  # Python's own, which the command raises and a user's program does not.
    words = sizes.words // 10
    frame = pd.DataFrame({"text": [" ".join(text) for _, text in corpus.texts(words, seed=1)]})
    for name in PREDICTORS:
        score_frame(frame[:12], None, name)
        lexical.forget()
        rate = words / timed(score_frame, frame, None, name)[0]
        yield Figure(f"{name}: a frame of {words:,} words", rate, "words/s")
        yield Figure(
            "  against baseline", rate / baseline.words_a_second(), "x", TIMES_BASELINE[name]
        )
        lexical.forget()
        rate = words / timed(load(name).predict_many, frame.text)[0]
        yield Figure(f"{name}: `predict_many` on the same texts", rate, "words/s")
        for size, repeats in ((200, sizes.repeats), (12_000, 3)):
            lexical.forget()
            texts = list(islice(corpus.pastes(size, size), repeats))
            seconds = statistics.median(timed(predict, text, None, name)[0] for text in texts)
            yield Figure(f"{name}: `predict` on {size:,} words", 1000 * seconds, "ms")


def stages(sizes: Sizes) -> Iterator[Figure]:
    """Each stage on its own, one after the other. In use, the last two overlap the others."""
    words, model = sizes.words // 10, load("adapter")
    assert isinstance(model, adapter.Predictor)
    texts = list(corpus.texts(words, seed=2))
    model.score([s for code, text in texts[:12] for s in prepare_words(text, code).sentences])
    lexical.forget()
    seconds = {}
    seconds["Detecting the language"], _ = timed(
        lambda: [find_languages(" ".join(text), None) for _, text in texts]
    )
    seconds["Words and sentences"], sentences = timed(
        lambda: [s for code, text in texts for s in prepare_words(text, code).sentences]
    )
    reading = model.language_model
    took, context = timed(lambda: reading.begin(sentences, ["en"])())
    english = sum(len(sentence) for sentence in sentences if sentence.language == "en")
    yield Figure("Language model, on all cores", 10**6 * took / max(english, 1), "µs/English word")
    seconds["Features, with transcription"], features = timed(
        feature_matrix, sentences, model.features, None, context
    )
    inputs = adapter.network_inputs(features, context, reading.width)
    seconds["Trees, on all cores"], _ = timed(lambda: model.stages[0].begin(features)())
    seconds["Network, on all cores"], _ = timed(lambda: model.network.begin(sentences, inputs)())
    for stage, took in seconds.items():
        yield Figure(stage, 10**6 * took / words, "µs/word")


def accuracy(sizes: Sizes) -> Iterator[Figure]:
    """The int8 model against full precision. `evaluate --fast` gives its r on the test split."""
    texts = (prepare_words(text, code) for code, text in corpus.texts(sizes.words // 100, seed=3))
    sentences = [sentence for text in texts for sentence in text.sentences]
    fast, exact = (scores(load("adapter", None, e), sentences) for e in (False, True))
    percent = 100 * np.abs(fast / exact - 1)[:, : len(CORE_MEASURES)]
    yield Figure("Mean difference, total time", percent[:, TRT].mean(), "%", at_most=1)
    yield Figure(
        "Mean difference, the worst of five measures", percent.mean(0).max(), "%", at_most=1
    )
    yield Figure("Largest difference, total time", percent[:, TRT].max(), "%")
    alone = np.vstack([scores(load("adapter"), [sentence]) for sentence in sentences])
    batched = 100 * np.abs(alone / fast - 1).max()
    yield Figure("Largest difference between alone and batched", batched, "%", at_most=0.5)
