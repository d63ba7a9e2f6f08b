"""Colour scales for measures. They are fixed, so that colours compare between texts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Palette(NamedTuple):
    """A run of colours in OKLCH."""

    cool_hue: int
    hot_hue: int
    chroma: float


WARM, BLUE, VIOLET = Palette(100, 32, 0.165), Palette(200, 250, 0.125), Palette(350, 305, 0.14)


@dataclass(frozen=True)
class Scale:
    """How a heatmap shows one measure."""

    key: str
    title: str
    meaning: str
    ticks: tuple[float, ...]
    unit: str = "ms"
    palette: Palette = WARM
    shown: Callable[[float], float] = float
    """The conversion from the measure's value to the unit of the ticks."""
    rank: float = math.inf
    """Its place among the scales on offer."""

    def heat(self, value: float) -> float:
        """A measure's value as a number from 0, at the first tick, to 1, at the last."""
        return self._place(self.shown(value))

    def labels(self) -> list[tuple[float, str]]:
        """Each tick's place along the legend, from 0 to 1, and its label."""
        is_whole = self.unit == "%" and self.ticks[-1] == 100
        last = f"{self.ticks[-1]}{'+' * (not is_whole)}{' ' * self.unit.isalpha()}{self.unit}"
        names = [*map(str, self.ticks[:-1]), last]
        return list(zip(map(self._place, self.ticks), names, strict=True))

    def _place(self, shown: float) -> float:
        warp = math.log if self.unit == "ms" else float  # Times are spaced by ratio.
        low, high = warp(self.ticks[0]), warp(self.ticks[-1])
        return round(min(max((warp(shown) - low) / (high - low), 0), 1), 3)


SURPRISAL = Scale(
    "surprisal",
    "Surprisal",
    "The more violet a word, the less a language model expected it after the words before.",
    (0, 5, 10, 15, 20),
    unit="bits",
    palette=VIOLET,
    rank=10,
)
