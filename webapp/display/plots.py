"""The geometry of the results page's two plots, which templates draw as SVG."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from predictor.tables import Records

MAX_CONDITIONS, MAX_REGIONS = 8, 30
_TOP, _BOTTOM = 12, 288
"""The plots' height is in pixels and their width in percent, so that text keeps its size."""
_PHONE_CHARACTERS, _LAPTOP_CHARACTERS = 32, 90
"""How many characters of labels fit along an axis."""


class Axis:
    """Round ticks that enclose the values, between two positions."""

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
    y = Axis((row[n] for row in means for n in ("low_ms", "high_ms")), _BOTTOM, _TOP)
    band = 100 / len(regions)
    centres = {name: band * (n + 0.5) for n, name in enumerate(regions)}
    series = []
    for number, condition in enumerate(conditions):
        shift = (number - (len(conditions) - 1) / 2) * min(2, band / (len(conditions) + 1))
        points: Records = [
            {
                "x": round(centres[row["region"]] + shift, 1),
                **{name: y.at(row[f"{name}_ms"]) for name in ("expected", "low", "high")},
                "row": row,
            }
            for row in means
            if row["condition"] == condition
        ]
        points.sort(key=lambda point: point["x"])
        series.append({"name": condition, "points": points, "links": list(pairwise(points))})
    x_ticks = [{"label": name, "at": round(at, 1)} for name, at in centres.items()]
    # Names that would run into each other become numbers, with a key.
    room = (max(map(len, regions)) + 1) * len(regions)
    fit = "" if room <= _PHONE_CHARACTERS else "wide" if room <= _LAPTOP_CHARACTERS else "keyed"
    if max(map(len, regions)) <= 2:
        fit = ""
    return {
        "x_ticks": x_ticks,
        "y_ticks": y.ticks,
        "series": series,
        "labels": fit,
        "is_crowded": len(regions) > _PHONE_CHARACTERS / 3,
    }


def fit_plot(points: Records) -> dict[str, Any] | None:
    if not points:
        return None
    x = Axis((point["predicted_ms"] for point in points), 0, 100)
    y = Axis((point["observed_ms"] for point in points), _BOTTOM, _TOP)
    dots = [(x.at(point["predicted_ms"]), y.at(point["observed_ms"])) for point in points]
    return {"x_ticks": x.ticks, "y_ticks": y.ticks, "dots": dots}
