"""The colour of a heat, as CSS for browsers and as sRGB for drawing programs.

Lightness moves one way with heat, so the order survives greyscale and colour blindness. Its far end
keeps the text above a contrast of 4.5:1.
"""

import math

from predictor.heatmap.markup import DEFAULT_SCALE, SCALES, SHADES
from predictor.scales import Palette

_LIGHTNESS, _DARKENING, _LEAST_CHROMA = 0.985, 0.285, 0.008
"""On a light page: the lightness at no heat, what full heat takes from it, and the chroma."""

# Ottosson's matrices: from OKLab to the cube roots of the cone responses, and from those to sRGB.
_TO_CONES = (
    (0.3963377774, 0.2158037573),
    (-0.1055613458, -0.0638541728),
    (-0.0894841775, -1.291485548),
)
_TO_LINEAR_RGB = (
    (4.0767416621, -3.3077115913, 0.2309699292),
    (-1.2684380046, 2.6097574011, -0.3413193965),
    (-0.0041960863, -0.7034186147, 1.707614701),
)


def colour_rules(within: str = "") -> str:
    """The CSS that shapes and colours words and legends, inside the selector `within`.

    An element's `--heat` sets its colour, and the nearest `data-measure` above it the palette.
    """

    def variables(palette: Palette) -> str:
        return "--cool:{};--hot:{};--depth:{}".format(*palette)

    light = (
        f"oklch(calc({_LIGHTNESS} - {_DARKENING} * var(--heat)) "
        f"calc({_LEAST_CHROMA} + var(--depth) * var(--heat)) var(--hue))"
    )
    dark = (
        "oklch(calc(0.25 + 0.27 * var(--heat)) calc(0.004 + var(--depth) * var(--heat)) "
        "calc((var(--hue) + var(--hot)) / 2))"
    )
    rules = {
        **{f'[data-measure="{key}"]': variables(it.palette) for key, it in SCALES.items()},
        ".swatch": variables(SCALES[DEFAULT_SCALE].palette),
        **{f".heat{n}": f"--heat:{n / SHADES:g}" for n in range(SHADES + 1)},
        ":where(.word, .legend rect, .swatch)": (
            "--hue:calc(var(--cool) + (var(--hot) - var(--cool)) * var(--heat));"
            f"--shade:light-dark({light}, {dark});background:var(--shade);fill:var(--shade);"
            "print-color-adjust:exact;forced-color-adjust:none"
        ),
        ".heatmap": "overflow-wrap:anywhere;white-space:pre-wrap;word-spacing:0.08em",
        # The margin takes the padding back, so that a word does not move as it gets its colour.
        ".word": (
            "margin:0 -0.08em;padding:0.04em 0.08em;border-radius:0.2em;color:var(--ink);"
            "box-decoration-break:clone"
        ),
        ".word:lang(zh)": "margin:0 0.03em",
        ".legend": "width:12rem;height:1.7rem;margin-inline:0.8rem 1.6rem;overflow:visible",
        ".legend .frame": "fill:none;stroke:var(--line)",
        ".legend text": "fill:var(--quiet);font-size:0.72rem;text-anchor:middle",
    }
    return "".join(f"{within} {selector}{{{body}}}".lstrip() for selector, body in rules.items())


def hex_colour(palette: Palette, heat: float) -> str:
    """The colour that `colour_rules` gives a heat on a light page, as `#rrggbb`."""
    lightness, chroma = _LIGHTNESS - _DARKENING * heat, _LEAST_CHROMA + palette.chroma * heat
    hue = math.radians(palette.cool_hue + (palette.hot_hue - palette.cool_hue) * heat)
    a, b = chroma * math.cos(hue), chroma * math.sin(hue)
    cones = [(lightness + by_a * a + by_b * b) ** 3 for by_a, by_b in _TO_CONES]
    linear = (sum(x * cone for x, cone in zip(row, cones, strict=True)) for row in _TO_LINEAR_RGB)
    encoded = (12.92 * v if v <= 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055 for v in linear)
    return "#" + "".join(f"{round(255 * min(max(value, 0), 1)):02x}" for value in encoded)
