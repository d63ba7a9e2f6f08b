"""Checks a predictor for the classic effects of reading research.

`pairs.csv` holds model-written pairs of sentences. Readers should dwell longer on the word
between asterisks in the harder one.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from predictor.models.model import Model
from predictor.training.measurements import read_frame

_PAIRS = Path(__file__).with_name("pairs.csv")


def measure_effects(model: Model) -> pd.DataFrame:
    """A row for each effect: in how many pairs the harder word is slower, and by how much."""

    def trt_ms(marked: str, language: str) -> float:
        words = model.predict(marked.replace("*", ""), language)["words"]
        return float(next(word["trt_ms"] for word in words if word["start"] == marked.index("*")))

    pairs = pd.read_csv(_PAIRS)
    easier, harder = (
        pd.Series(map(trt_ms, pairs[side], pairs.language)) for side in ("easier", "harder")
    )
    return _summary(harder - easier, pairs.effect)


def measure_experiments(model: Model, folder: Path) -> pd.DataFrame:
    """The same table for the critical words of the published experiments in a folder."""

    def trt_ms(sentences: pd.Series, places: pd.Series) -> np.ndarray:
        answers = model.predict_many(map(str.split, sentences), "en")
        return np.array(
            [it["words"][int(n) - 1]["trt_ms"] for it, n in zip(answers, places, strict=True)]
        )

    columns = ["subset", "easy_sentence", "hard_sentence"], ["roi", "easy_pos", "hard_pos"]
    syntax = read_frame(folder / "syntax.csv", *columns).query("roi == 0")
    harder = trt_ms(syntax.hard_sentence, syntax.hard_pos) - trt_ms(
        syntax.easy_sentence, syntax.easy_pos
    )
    cloze = read_frame(
        folder / "predictability.csv", ["item", "condition", "sentence"], ["critical_pos"]
    )
    times = (
        cloze.assign(ms=trt_ms(cloze.sentence, cloze.critical_pos))
        .set_index(["condition", "item"])
        .ms
    )
    less_expected = (times["LC"] - times["HC"]).dropna()
    effects = [*syntax.subset, *["low against high cloze"] * len(less_expected)]
    return _summary(pd.Series([*harder, *less_expected]), pd.Series(effects, name="effect"))


def measure_preceding_text(model: Model) -> pd.DataFrame:
    """How far a sentence's summed expected time moves when the other pairs' sentences go first."""
    pairs = pd.read_csv(_PAIRS)
    sentences = list(pairs[pairs.language == "en"].easier.str.replace("*", "").drop_duplicates())
    changes = []
    for number, sentence in enumerate(sentences):
        words = sentence.split()
        others = " ".join(np.roll(sentences, -number)[5:25]).split()
        alone, behind = (
            sum(word["expected_ms"] for word in answer["words"][-len(words) :])
            for answer in model.predict_many([words, others + words], "en")
        )
        changes.append(behind / alone - 1)
    figures = {
        "sentences": len(changes),
        "mean": np.mean(changes),
        "mean_size": np.abs(changes).mean(),
    }
    return pd.DataFrame([figures])


def _summary(differences: pd.Series, effects: pd.Series) -> pd.DataFrame:
    groups = differences.groupby(effects, sort=False)
    return groups.agg(pairs="size", slower=lambda d: (d > 0).sum(), mean_ms="mean").reset_index()
