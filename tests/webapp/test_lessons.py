"""Each lesson's takeaway, held against the shipped models."""

from statistics import fmean

import pytest

from predictor import predict
from webapp.classroom.lessons import LESSONS


@pytest.fixture
def scored(each_predictor):
    def both(name):
        lesson = LESSONS[name]
        pairs = zip(lesson.texts, lesson.languages, strict=True)
        return [predict(text, code, each_predictor)["words"] for text, code in pairs]

    return both


def named(words, text):
    return next(word for word in words if word["text"] == text)


def test_length(scored):
    short, long = map(named, scored("length"), ("car", "information"))
    assert abs(short["zipf"] - long["zipf"]) < 0.1
    assert long["trt_ms"] > short["trt_ms"] + 40


def test_frequency(scored):
    common, rare = map(named, scored("frequency"), ("horse", "stoat"))
    assert (common["length"], rare["length"]) == (5, 5)
    assert rare["trt_ms"] > common["trt_ms"] + 40


def test_skipping(scored):
    short, long = (fmean(1 - word["fix_prob"] for word in words) for words in scored("skipping"))
    assert short > 0.4 > 0.15 > long


def test_languages(scored):
    english, finnish = scored("languages")
    assert len(finnish) <= 0.8 * len(english)
    for name, more in (("length", 1.5), ("trt_ms", 30)):
        assert fmean(w[name] for w in finnish) > fmean(w[name] for w in english) + more


def test_limits(scored):
    misleading, plain = (named(words, "cried")["trt_ms"] for words in scored("limits"))
    assert 0 < misleading - plain < 100


def test_every_lesson_is_tested():
    assert all(f"test_{name}" in globals() for name in LESSONS)
