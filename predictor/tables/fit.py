"""How well the predictions match the reading times that came with a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from predictor.result import Result
from predictor.tables.output import observed_ms, predicted_ms
from predictor.tables.passages import Block, Corpus

PLOT_POINTS = 1_500


class Fit:
    """Predicted against observed times, gathered block by block.

    Readers of one word are averaged first, as the predictions are means over readers.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._texts: dict[str, np.ndarray] = {}
        """Each text's segments: predicted time, letters, summed observations and their number."""

    def add(self, block: Block, results: Mapping[str, Result]) -> None:
        if not self._corpus.columns["observed"]:
            return
        for entry in block.entries:
            observed = observed_ms(self._corpus, entry)
            if entry.passage is None or observed is None:
                continue
            digest = entry.passage.digest
            result = results[digest]
            if predicted := predicted_ms(self._corpus, entry, result):
                if digest not in self._texts:
                    self._texts[digest] = np.zeros((len(entry.passage.segments), 4), np.float32)
                row = self._texts[digest][entry.segments.start]
                letters = result.total("length", entry.segments)
                row[:] = predicted, letters, row[2] + min(observed, 1e9), row[3] + 1

    def summary(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """The figures for the model and for length alone, and an even sample of the points."""
        rows = np.concatenate([np.zeros((0, 4), np.float32), *self._texts.values()])
        rows = rows[rows[:, 3] > 0]
        predicted, letters, observed = rows[:, 0], rows[:, 1], rows[:, 2] / rows[:, 3]
        if len(rows) < 3 or not np.ptp(observed):
            return [], []
        figures = [
            {
                "predictor": name,
                "compared": len(rows),
                **_against(values, observed),
                "mae_ms": _rounded(np.abs(values - observed).mean()) if in_ms else None,
            }
            for name, values, in_ms in (("model", predicted, True), ("length", letters, False))
        ]
        sample = np.linspace(0, len(rows) - 1, min(len(rows), PLOT_POINTS)).astype(int)
        points = [
            {"predicted_ms": _rounded(predicted[n]), "observed_ms": _rounded(observed[n])}
            for n in sample
        ]
        return figures, points


def _against(values: np.ndarray, observed: np.ndarray) -> dict[str, float | None]:
    """The r, and the MAE after a linear fit.

    Labs differ in speed, so the fair error is what is left after a straight-line fit.
    """
    if not np.ptp(values):
        return {"r": None, "fitted_mae_ms": _rounded(np.abs(observed - observed.mean()).mean())}
    r = np.corrcoef(values, observed)[0, 1]
    fitted = observed.mean() + r * observed.std() / values.std() * (values - values.mean())
    return {"r": round(float(r), 3), "fitted_mae_ms": _rounded(np.abs(fitted - observed).mean())}


def _rounded(value: float) -> float:
    return round(float(value), 1)
