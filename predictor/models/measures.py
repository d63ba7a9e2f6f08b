"""The five measures, and the scale on which predictors learn them.

Labs differ in overall speed more than languages do. A predictor therefore learns a *shape*,
from which each corpus's level has been taken out, and the level of ordinary paragraph reading
is put back when predicting.
"""

from dataclasses import dataclass, field

import numpy as np

MEASURES = ("ffd_ms", "ffd_sd_ms", "trt_ms", "trt_sd_ms", "fix_prob")
FFD, FFD_SD, TRT, TRT_SD, FIX_PROB = range(len(MEASURES))
MEANS, SDS = [FFD, TRT], [FFD_SD, TRT_SD]
BOUNDS = ("ffd_low_ms", "ffd_high_ms", "trt_low_ms", "trt_high_ms")
COVERAGE = 0.8


def link(values: np.ndarray) -> np.ndarray:
    """Times as logs, SDs as shares of their mean, and the probability as an angle."""
    linked = np.empty_like(values)
    linked[:, MEANS] = np.log(values[:, MEANS])
    linked[:, SDS] = values[:, SDS] / values[:, MEANS]
    linked[:, FIX_PROB] = np.arcsin(np.sqrt(values[:, FIX_PROB]))
    return linked


def unlink(linked: np.ndarray) -> np.ndarray:
    """The inverse of `link`, kept to what is possible: a first fixation is part of the total."""
    values = np.empty_like(linked)
    values[:, TRT] = np.exp(linked[:, TRT])
    values[:, FFD] = np.minimum(np.exp(linked[:, FFD]), values[:, TRT])
    values[:, SDS] = np.maximum(linked[:, SDS], 0.05) * values[:, MEANS]
    values[:, FIX_PROB] = np.sin(np.clip(linked[:, FIX_PROB], 0.1, np.pi / 2 - 0.05)) ** 2
    return values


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
class Level:
    """linked = offset + slope * shape, with one number a measure in each."""

    offset: list[float]
    slope: list[float]
    margins: list[Margin] = field(default_factory=list)
    """One for each of MEANS, once the model is calibrated."""

    def apply(self, shapes: np.ndarray) -> np.ndarray:
        """A column for each of MEASURES."""
        return unlink(np.add(self.offset, np.multiply(self.slope, shapes, dtype=np.float64)))

    def bounds(self, values: np.ndarray) -> np.ndarray:
        """A column for each of BOUNDS."""
        return np.column_stack(
            [
                values[:, mean] * np.exp(side * values[:, FIX_PROB] ** margin.power)
                for mean, margin in zip(MEANS, self.margins, strict=True)
                for side in (margin.low, margin.high)
            ]
        )
