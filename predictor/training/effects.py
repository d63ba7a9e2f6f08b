"""Checks a predictor for the classic effects of reading research.

`pairs.csv` holds model-written pairs of sentences. Readers should dwell longer on the word
between asterisks in the harder one.
"""

from pathlib import Path

import pandas as pd

from predictor.models.model import Model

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
    differences = (harder - easier).groupby(pairs.effect, sort=False)
    table = differences.agg(pairs="size", slower=lambda d: (d > 0).sum(), mean_ms="mean")
    return table.reset_index()
