"""The colour scales. They are fixed, so that colours compare between texts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Word = dict[str, Any]

SHADES = 20
"""Without scripts, a word's heat is the nearest of the style sheet's classes h0 to h20."""


@dataclass(frozen=True)
class Scale:
    name: str
    meaning: str
    value: Callable[[Word], float]
    ticks: tuple[int, ...]
    unit: str = "ms"

    def heat(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last. Times are spaced by ratio."""
        warp = math.log if self.unit == "ms" else float
        low, high = warp(self.ticks[0]), warp(self.ticks[-1])
        return round(min(max((warp(value) - low) / (high - low), 0), 1), 3)

    def labels(self) -> list[tuple[float, str]]:
        """Each tick's place along the legend, in percent, and its label."""
        last = f"{self.ticks[-1]}+ ms" if self.unit == "ms" else f"{self.ticks[-1]}{self.unit}"
        names = [*map(str, self.ticks[:-1]), last]
        return [(round(100 * self.heat(t), 1), n) for t, n in zip(self.ticks, names, strict=True)]


SCALES = {
    "total": Scale(
        "Total time",
        "The warmer a word, the longer readers' eyes are predicted to rest on it.",
        lambda word: word["trt_ms"],
        (200, 300, 400, 550, 800),
    ),
    "first": Scale(
        "First fixation",
        "The warmer a word, the longer the very first look at it is predicted to last.",
        lambda word: word["ffd_ms"],
        (170, 200, 230, 270),
    ),
    "skipped": Scale(
        "Skipped",
        "The bluer a word, the more readers are predicted never to look at it.",
        lambda word: 100 * (1 - word["fix_prob"]),
        (0, 25, 50, 75, 100),
        unit="%",
    ),
    "spread": Scale(
        "Spread",
        "The more violet a word, the more readers are predicted to differ in their time on it.",
        lambda word: word["trt_sd_ms"],
        (60, 100, 160, 250, 400),
    ),
}
DEFAULT_MEASURE = "total"


def with_heat(words: list[Word]) -> list[Word]:
    """Each word with its heat on every scale, so that switching between them needs no request."""
    return [w | {"heat": {k: s.heat(s.value(w)) for k, s in SCALES.items()}} for w in words]
