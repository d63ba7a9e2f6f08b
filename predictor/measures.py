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
EXCESS = Link(np.log, lambda logs: np.exp(np.maximum(logs, 0)))
RATIO = Link(np.asarray, lambda ratios: np.maximum(ratios, 0.05))
SHARE = Link(np.asarray, lambda shares: np.clip(shares, 0.01, 1))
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
    relative_to: str = ""
    """A measure that this one is learnt as a ratio to, so that it can borrow that one's level."""
    is_sd: bool = False
    """Whether it is the SD across readers of the measure that it is relative to."""
    at_least: float = 0
    at_most: str = ""
    """A measure that this one cannot exceed."""
    count_column: str = "n_fixated"
    """The training column that says how many readers it is averaged over."""
    sd_column: str = ""
    """The training column with its SD across those readers, which gives its noise ceiling."""
    trees: tuple[int, int] = (40, 20)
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
        name,
        meaning,
        "ms",
        RATIO,
        column,
        scale,
        relative_to=mean,
        is_sd=True,
        trees=(10, 100),
        loss_weight=0.15,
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
        sd_column="FFDStd",
        trees=(40, 25),
        loss_weight=0.4,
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
        sd_column="TRTStd",
        trees=(80, 10),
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
            rank=9,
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
            rank=5,
        ),
        count_column="n_readers",
        loss_weight=0.6,
    ),
    Measure(
        "gaze_ms",
        "Gaze duration, over the readers who fixate the word in first pass",
        "ms",
        LOG,
        "GDAvg",
        Scale(
            "gaze",
            "Gaze",
            "The warmer a word, the longer readers' first visit to it is predicted to last.",
            (180, 230, 300, 400, 500),
            rank=3,
        ),
        interval=True,
        count_column="n_first_pass",
        sd_column="GDStd",
        loss_weight=0.6,
    ),
    Measure(
        "go_past_ms",
        "Go-past time, over the readers who fixate the word in first pass",
        "ms",
        EXCESS,
        "GPAvg",
        Scale(
            "go-past",
            "Go-past",
            "The warmer a word, the longer readers are predicted to take before they move past it.",
            (200, 300, 450, 650, 1000),
            rank=4,
        ),
        interval=True,
        relative_to="gaze_ms",
        count_column="n_first_pass",
        sd_column="GPStd",
        trees=(30, 40),
    ),
    Measure(
        "first_pass_prob",
        "The share of readers who fixate the word before any later one",
        "probability",
        SHARE,
        "p_first_pass",
        Scale(
            "first-pass",
            "First pass",
            "The bluer a word, the more readers are predicted to look at it before any later word.",
            (0, 25, 50, 75, 100),
            unit="%",
            palette=BLUE,
            shown=lambda share: 100 * share,
            rank=6,
        ),
        relative_to="fix_prob",
        trees=(15, 40),
        loss_weight=0.3,
    ),
    Measure(
        "regress_prob",
        "Of the readers who fixate the word in first pass, the share who leave it backwards",
        "probability",
        SHARE,
        "p_regress_out",
        Scale(
            "regressions",
            "Regressions",
            "The more violet a word, the more readers are predicted to look back from it.",
            (0, 10, 20, 30, 40, 50),
            unit="%",
            palette=VIOLET,
            shown=lambda share: 100 * share,
            rank=7,
        ),
        count_column="n_first_pass",
        trees=(30, 40),
        loss_weight=0.6,
    ),
    Measure(
        "fixations",
        "The number of fixations, over the readers who fixate the word",
        "count",
        LOG,
        "n_fix",
        Scale(
            "fixations",
            "Fixations",
            "The warmer a word, the more often readers' eyes are predicted to land on it.",
            (1, 1.5, 2, 2.5, 3),
            unit="",
            rank=8,
        ),
        relative_to="trt_ms",
        at_least=1,
        trees=(15, 60),
        loss_weight=0.2,
    ),
]
MEASURES = {measure.name: measure for measure in _ENTRIES}

CORE_MEASURES = ("ffd_ms", "ffd_sd_ms", "trt_ms", "trt_sd_ms", "fix_prob")
"""The measures that every model has, and so the only ones that code may name."""


def by_name(measures: Iterable[str], matrix: np.ndarray) -> Values:
    """The columns of a matrix that has one for each measure."""
    return dict(zip(measures, matrix.T, strict=True))


def link(values: Values, stand_ins: Values | None = None) -> Values:
    """Observed values on the scales on which they are learnt. What is unknown is not finite.

    A ratio to a measure that was not observed is taken to its value in `stand_ins`.
    """

    def linked(measure: Measure, column: np.ndarray) -> np.ndarray:
        if name := measure.relative_to:
            unknown = np.isnan(values[name])
            column = column / np.where(unknown, (stand_ins or values)[name], values[name])
        return measure.link.forward(column)

    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: linked(MEASURES[name], column) for name, column in values.items()}


def unlink(linked: Values) -> Values:
    """The inverse of `link`, kept to what is possible: a first fixation is part of the total."""
    values = {name: MEASURES[name].link.inverse(column) for name, column in linked.items()}
    for name in values:
        if (ceiling := MEASURES[name].at_most) in values:
            values[name] = np.minimum(values[name], values[ceiling])
    for name in values:
        if whole := MEASURES[name].relative_to:
            values[name] = np.maximum(values[name] * values[whole], MEASURES[name].at_least)
    return values
