"""The geometry of the results page's two plots, which templates draw as SVG."""

import math
from collections.abc import Iterable
from typing import Any

from predictor.tables import Records

MAX_CONDITIONS, MAX_REGIONS = 8, 30
_FRAME = {"width": 720, "height": 340, "left": 64, "right": 704, "top": 12, "bottom": 288}


class Axis:
    """Round ticks that enclose the values, between two pixel positions."""

    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        low, *_, high = sorted([*values] * 2)
        rough = max(high - low, 1) / 6
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        steps = range(math.floor(low / step), math.floor(high / step) + 2)
        self._low, self._high = steps[0] * step, steps[-1] * step
        self._start, self._end = start, end
        self.ticks = [{"label": f"{n * step:g}", "at": self.at(n * step)} for n in steps]

    def at(self, value: float) -> float:
        share = (value - self._low) / (self._high - self._low)
        return round(self._start + share * (self._end - self._start), 1)


def region_plot(means: Records) -> dict[str, Any] | None:
    conditions = list(dict.fromkeys(row["condition"] for row in means))
    regions = list(dict.fromkeys(row["region"] for row in means))
    if not means or len(conditions) > MAX_CONDITIONS or len(regions) > MAX_REGIONS:
        return None
    means = [
        row | {n: max(row[n] or row["expected_ms"], 0) for n in ("low_ms", "high_ms")}
        for row in means
    ]
    y = Axis(
        (row[n] for row in means for n in ("low_ms", "high_ms")), _FRAME["bottom"], _FRAME["top"]
    )
    band = (_FRAME["right"] - _FRAME["left"]) / len(regions)
    centres = {name: _FRAME["left"] + band * (n + 0.5) for n, name in enumerate(regions)}
    series = []
    for number, condition in enumerate(conditions):
        shift = (number - (len(conditions) - 1) / 2) * min(12, band / (len(conditions) + 1))
        points: Records = [
            {
                "x": round(centres[row["region"]] + shift, 1),
                **{name: y.at(row[f"{name}_ms"]) for name in ("expected", "low", "high")},
                "row": row,
            }
            for row in means
            if row["condition"] == condition
        ]
        series.append({"name": condition, "points": sorted(points, key=lambda point: point["x"])})
    x_ticks = [{"label": name, "at": round(at, 1)} for name, at in centres.items()]
    return {**_FRAME, "x_ticks": x_ticks, "y_ticks": y.ticks, "series": series}


def fit_plot(points: Records) -> dict[str, Any] | None:
    if not points:
        return None
    x = Axis((point["predicted_ms"] for point in points), _FRAME["left"], _FRAME["right"])
    y = Axis((point["observed_ms"] for point in points), _FRAME["bottom"], _FRAME["top"])
    dots = [(x.at(point["predicted_ms"]), y.at(point["observed_ms"])) for point in points]
    return {**_FRAME, "x_ticks": x.ticks, "y_ticks": y.ticks, "dots": dots}
