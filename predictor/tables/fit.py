"""How well the predictions match the measures that came with a table."""

from array import array
from collections.abc import Mapping

import numpy as np

from predictor.measures import MEASURES
from predictor.result import Result
from predictor.tables.observations import Observations
from predictor.tables.passages import Entry
from predictor.tables.table import Records

PLOT_POINTS = 1_500


class Fit:
    """Predicted against observed values, gathered row by row.

    Readers of one word are averaged first, as the predictions are means over readers.
    """

    def __init__(self, observations: Observations) -> None:
        self._observations = observations
        self._numbers = {name: number for number, name in enumerate(observations.measures)}
        self._texts: dict[str, array[float]] = {}
        """By a row's first word and by measure: prediction, letters, observed sum, and count."""

    def add(self, entry: Entry, result: Result, observed: Mapping[str, float]) -> None:
        if not (observed and entry.passage and (words := self._observations.words(entry, result))):
            return
        width = len(self._numbers)
        if (sums := self._texts.get(entry.passage.digest)) is None:
            sums = array("f", bytes(4 * 4 * width * len(result["text"])))
            self._texts[entry.passage.digest] = sums
        for name, value in observed.items():
            at = 4 * (words[0] * width + self._numbers[name])
            if not sums[at + 3]:
                if not (predicted := self._observations.predicted(name, result, words)):
                    continue
                sums[at], sums[at + 1] = predicted, sum(result["length"][n] for n in words)
            sums[at + 2] += min(value, 1e9)
            sums[at + 3] += 1

    def summary(self) -> tuple[Records, Records]:
        """The figures for the model and for length alone, and the first measure's points."""
        if not self._texts:
            return [], []
        every = np.concatenate([*self._texts.values()], dtype=float).reshape(
            -1, len(self._numbers), 4
        )
        figures: Records = []
        points: Records = []
        for name, number in self._numbers.items():
            rows = every[every[:, number, 3] > 0, number]
            predicted, letters, observed = rows[:, 0], rows[:, 1], rows[:, 2] / rows[:, 3]
            if len(rows) < 3 or not np.ptp(observed):
                continue
            in_ms = MEASURES[name].unit == "ms"
            error = float(np.abs(predicted - observed).mean())
            for predictor, values in ("model", predicted), ("length", letters):
                r, fitted = _against(values, observed)
                mae = round(error, MEASURES[name].decimals) if predictor == "model" else None
                figures.append(
                    {
                        "predictor": predictor,
                        "compared": len(rows),
                        "r": r,
                        "fitted_mae_ms": _rounded(fitted) if in_ms else None,
                        "mae_ms": mae if in_ms else None,
                        "measure": name,
                        "mae": mae,
                    }
                )
            if in_ms and not points:
                sample = np.linspace(0, len(rows) - 1, min(len(rows), PLOT_POINTS)).astype(int)
                pairs = zip(map(_rounded, predicted[sample]), observed[sample], strict=True)
                points = [{"predicted_ms": x, "observed_ms": _rounded(y)} for x, y in pairs]
        return figures, points


def _against(values: np.ndarray, observed: np.ndarray) -> tuple[float | None, float]:
    """The r, and the MAE after a linear fit.

    Labs differ in speed, so the fair error is what is left after a straight-line fit.
    """
    if not np.ptp(values):
        return None, np.abs(observed - observed.mean()).mean()
    r = np.corrcoef(values, observed)[0, 1]
    fitted = observed.mean() + r * observed.std() / values.std() * (values - values.mean())
    return round(float(r), 3), np.abs(fitted - observed).mean()


def _rounded(value: float) -> float:
    return round(float(value), 1)
