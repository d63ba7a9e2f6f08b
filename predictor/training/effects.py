"""Checks a predictor for the classic effects of reading research.

`pairs.csv` holds model-written pairs of sentences. Readers should dwell longer on the word
between asterisks in the harder one.
"""

from pathlib import Path

import pandas as pd

from predictor.models.base import Model
from predictor.models.measures import TRT
from predictor.text.prepare import prepare_text

_PAIRS = Path(__file__).with_name("pairs.csv")


def measure_effects(model: Model) -> pd.DataFrame:
    """For each effect: in how many pairs the harder word is slower, and by how much on average."""

    def trt_ms(marked: str, language: str) -> float:
        text = prepare_text(marked.replace("*", ""), language)
        word = [start for start, _ in text.spans].index(marked.index("*"))
        return float(model.score(text.sentences)[word, TRT])

    pairs = pd.read_csv(_PAIRS)
    easier, harder = (
        pd.Series(map(trt_ms, pairs[side], pairs.language)) for side in ("easier", "harder")
    )
    differences = (harder - easier).groupby(pairs.effect, sort=False)
    table = differences.agg(pairs="size", slower=lambda d: (d > 0).sum(), mean_ms="mean")
    return table.reset_index()
