"""The reading measures. Adding one is adding an entry to MEASURES.

A model lists the measures that it was trained on, and predicts those alone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from predictor.scales import BLUE, VIOLET, Scale

Values = dict[str, np.ndarray]
"""A number for each word, by the name of a measure."""


class Link(NamedTuple):
    """A link function: the scale on which a measure is learnt, and the way back from it."""

    forward: Callable[[np.ndarray], np.ndarray]
    inverse: Callable[[np.ndarray], np.ndarray]


LOG = Link(np.log, np.exp)
RATIO = Link(np.asarray, lambda ratios: np.maximum(ratios, 0.05))
ARCSINE = Link(
    lambda shares: np.arcsin(np.sqrt(shares)),
    lambda angles: np.sin(np.clip(angles, 0.1, np.pi / 2 - 0.05)) ** 2,
)


@dataclass(frozen=True)
class Measure:
    """One number that is predicted for each word."""

    name: str
    meaning: str
    unit: str
    """`ms`, `probability` or `count`."""
    link: Link
    column: str
    """Its column in a training table."""
    scale: Scale | None = None
    interval: bool = False
    """Whether it gets a prediction interval."""
    sd_of: str = ""
    """The mean whose SD across readers this is. It is learnt as a ratio to that mean."""
    at_most: str = ""
    """A measure that this one cannot exceed."""
    count_column: str = "n_fixated"
    """The training column that says how many readers it is averaged over."""
    trees: tuple[int, int] = (50, 15)
    """The size of its random forest: the trees, and the fewest words in a leaf."""
    loss_weight: float = 0.5
    """Its weight in the adapter's loss."""

    @property
    def decimals(self) -> int:
        return 1 if self.unit == "ms" else 4

    @property
    def stem(self) -> str:
        """The name without its unit."""
        return self.name.removesuffix(f"_{self.unit}")

    @property
    def bounds(self) -> tuple[str, str]:
        """The names of its interval's two ends."""
        unit = self.name.removeprefix(self.stem)
        return f"{self.stem}_low{unit}", f"{self.stem}_high{unit}"


def _sd(name: str, mean: str, column: str, scale: Scale | None = None) -> Measure:
    """An SD across readers. It is mostly noise, which the other measures should not chase."""
    meaning = f"The SD of {mean} across readers"
    return Measure(
        name, meaning, "ms", RATIO, column, scale, sd_of=mean, trees=(20, 100), loss_weight=0.15
    )


_ENTRIES = [
    Measure(
        "ffd_ms",
        "First fixation duration, over the readers who fixate the word",
        "ms",
        LOG,
        "FFDAvg",
        Scale(
            "first",
            "First fixation",
            "The warmer a word, the longer the very first look at it is predicted to last.",
            (170, 200, 230, 270),
            rank=2,
        ),
        interval=True,
        at_most="trt_ms",
        trees=(60, 20),
    ),
    _sd("ffd_sd_ms", "ffd_ms", "FFDStd"),
    Measure(
        "trt_ms",
        "Total reading time, over the readers who fixate the word",
        "ms",
        LOG,
        "TRTAvg",
        Scale(
            "total",
            "Total time",
            "The warmer a word, the longer readers' eyes are predicted to rest on it.",
            (200, 300, 400, 550, 800),
            rank=1,
        ),
        interval=True,
        trees=(100, 12),
        loss_weight=1.0,
    ),
    _sd(
        "trt_sd_ms",
        "trt_ms",
        "TRTStd",
        Scale(
            "spread",
            "Spread",
            "The more violet a word, the more readers are predicted to differ in their time on it.",
            (60, 100, 160, 250, 400),
            palette=VIOLET,
            rank=4,
        ),
    ),
    Measure(
        "fix_prob",
        "The share of readers who fixate the word",
        "probability",
        ARCSINE,
        "p_fixated",
        Scale(
            "skipped",
            "Skipped",
            "The bluer a word, the more readers are predicted never to look at it.",
            (0, 25, 50, 75, 100),
            unit="%",
            palette=BLUE,
            shown=lambda share: 100 * (1 - share),
            rank=3,
        ),
        count_column="n_readers",
        loss_weight=0.7,
    ),
]
MEASURES = {measure.name: measure for measure in _ENTRIES}

CORE_MEASURES = ("ffd_ms", "ffd_sd_ms", "trt_ms", "trt_sd_ms", "fix_prob")
"""The measures that every model has, and so the only ones that code may name."""


def by_name(measures: Iterable[str], matrix: np.ndarray) -> Values:
    """The columns of a matrix that has one for each measure."""
    return dict(zip(measures, matrix.T, strict=True))


def link(values: Values) -> Values:
    """Observed values on the scales on which they are learnt."""
    return {
        name: MEASURES[name].link.forward(
            column / values[mean] if (mean := MEASURES[name].sd_of) else column
        )
        for name, column in values.items()
    }


def unlink(linked: Values) -> Values:
    """The inverse of `link`, kept to what is possible: a first fixation is part of the total."""
    values = {name: MEASURES[name].link.inverse(column) for name, column in linked.items()}
    for name in values:
        if (ceiling := MEASURES[name].at_most) in values:
            values[name] = np.minimum(values[name], values[ceiling])
    for name in values:
        if mean := MEASURES[name].sd_of:
            values[name] = values[name] * values[mean]
    return values
