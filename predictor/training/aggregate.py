"""Averages a lab's report over its readers, into the training table."""

import numpy as np
import pandas as pd

from predictor.languages import get_language
from predictor.options import NATIVE
from predictor.training.report_columns import MEASURED

_TEST_EVERY = 5
_MEANS = {"ffd": "FFD", "trt": "TRT", "gaze": "GD", "go_past": "GP"}
"""What the names of each time's mean and SD start with."""


def aggregate(
    rows: pd.DataFrame, corpus: str, language: str, readers: str = NATIVE, split: str | None = None
) -> pd.DataFrame:
    """The training table for a report's rows, with the columns that its measures allow.

    Unless `split` names one split for all, every fifth text is held out for testing.
    """
    each = _by_reader(rows)
    figures = {"word": ("spelling", "first"), "n_readers": ("reader", "size")}
    figures |= {"n_fixated": ("fixated", "sum"), "p_fixated": ("fixated", "mean")}
    for name, start in _MEANS.items():
        figures |= {f"{start}Avg": (name, "mean"), f"{start}Std": (name, "std")}
    figures |= {"p_first_pass": ("first_pass", "mean"), "p_regress_out": ("regression", "mean")}
    figures["n_fix"] = ("fixations", "mean")

    each["text_number"] = each.groupby("text", sort=False).ngroup()
    table = each.groupby(["text_number", "text", "position"], as_index=False).agg(
        **{name: how for name, how in figures.items() if how[0] in each}
    )
    held_out = table.pop("text_number") % _TEST_EVERY == _TEST_EVERY - 1
    table = table.rename(columns={"text": "text_id", "position": "pos"}).astype({"pos": int})
    about = {"corpus": corpus, "language": get_language(language).code}
    about |= {} if readers == NATIVE else {"readers": readers}
    table = pd.concat([pd.DataFrame(about, table.index), table], axis=1)
    return table.assign(split=split or np.where(held_out, "test", "train")).round(3)


def _by_reader(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows, with each measure empty for the readers that it is not averaged over.

    An empty or zero time or count means that the reader skipped the word.
    """
    amounts = rows.columns.intersection(MEASURED).difference(["skip", "regression"])
    each = rows.assign(**{name: rows[name].replace(0, np.nan) for name in amounts})
    if len(overall := amounts.intersection(["ffd", "trt", "fixations"])):
        each["fixated"] = each[overall].notna().any(axis=1)
    times = amounts.intersection(["gaze", "go_past"])
    if "skip" in each:
        # Data Viewer gives the first run's time even where that came after a skip.
        each["first_pass"] = each.skip.fillna(1) == 0
    elif len(times):
        timed = each[times].notna().all(axis=1)
        if "fixated" not in each or (timed != each.fixated).any():  # Else skips are not told apart.
            each["first_pass"] = timed
    if "regression" not in each and len(times) == 2:
        each["regression"] = (each.go_past > each.gaze).where(each[times].notna().all(axis=1))
    for name in each.columns.intersection(["gaze", "go_past", "regression"]):
        each[name] = each[name].astype(float).where(each.get("first_pass", each[name].notna()))
    return each
