from .colours import colour_rules
from .figure import Heatmap
from .markup import (
    DEFAULT_SCALE,
    MEASURE_OF,
    SCALES,
    Word,
    legend,
    scales_of,
    with_heat,
    word_spans,
)

__all__ = [
    "DEFAULT_SCALE",
    "MEASURE_OF",
    "SCALES",
    "Heatmap",
    "Word",
    "colour_rules",
    "legend",
    "scales_of",
    "with_heat",
    "word_spans",
]
