"""Calibration: from normalised predictions to one corpus's milliseconds and intervals.

Labs differ in overall speed more than languages do. A predictor therefore learns normalised
values, from which each corpus's offset and slope have been taken out. Those of ordinary paragraph
reading are put back when predicting.
"""

from dataclasses import dataclass, field

import numpy as np

from predictor.measures import MEASURES, Values, unlink
from predictor.options import NATIVE

COVERAGE = 0.8
USUAL = "usual"
"""The key of the calibration for languages that have none of their own."""


def group_key(language: str, readers: str = NATIVE) -> str:
    """The name of one group of readers in one language, such as `de` or `en:l2`."""
    return language if readers == NATIVE else f"{language}:{readers}"


def calibration_key(corpus: str, language: str, readers: str = NATIVE) -> str:
    return f"{corpus}/{group_key(language, readers)}"


def key_parts(key: str) -> tuple[str, str, str]:
    """The corpus, language and readers in a calibration's key. A group's key has no corpus."""
    corpus, _, group = key.rpartition("/")
    language, _, readers = group.partition(":")
    return corpus, language, readers or NATIVE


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
    recorded: tuple[str, ...] = ()
    """The measures that the corpus has. The others' lines are borrowed."""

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
