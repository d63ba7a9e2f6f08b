"""Calibration: from normalised predictions to one corpus's milliseconds and intervals.

Labs differ in overall speed more than languages do. A predictor therefore learns normalised
values, from which each corpus's offset and slope have been taken out. Those of ordinary paragraph
reading are put back when predicting.
"""

from dataclasses import dataclass, field

import numpy as np

from predictor.measures import MEASURES, Values, unlink

COVERAGE = 0.8
USUAL = "usual"
"""The key of the calibration for languages that have none of their own."""


def calibration_key(corpus: str, language: str) -> str:
    return f"{corpus}/{language}"


@dataclass(frozen=True)
class Margin:
    """The prediction interval around a mean, in log time.

    A word that few readers fixate has a noisier mean, so the margins are multiplied by the
    probability of fixation raised to `power`.
    """

    low: float
    high: float
    power: float


@dataclass(frozen=True)
class Calibration:
    """A line and an interval for each measure, by name: linked = offset + slope * normalised."""

    offset: dict[str, float]
    slope: dict[str, float]
    margins: dict[str, Margin] = field(default_factory=dict)

    def apply(self, normalised: Values) -> Values:
        """The measures in their own units."""
        return unlink(
            {
                name: self.offset[name] + np.multiply(self.slope[name], column, dtype=np.float64)
                for name, column in normalised.items()
            }
        )

    def bounds(self, values: Values) -> Values:
        """The ends of each interval."""
        return {
            bound: values[name] * np.exp(side * values["fix_prob"] ** margin.power)
            for name, margin in self.margins.items()
            for bound, side in zip(MEASURES[name].bounds, (margin.low, margin.high), strict=True)
        }
