"""A heatmap as an SVG picture, with plain colours that drawing programs understand."""

from collections.abc import Sequence
from html import escape

from predictor.heatmap.colours import hex_colour
from predictor.heatmap.markup import SHADES, Word, heat_of, value_label
from predictor.heatmap.typesetting import set_lines
from predictor.languages import Language
from predictor.scales import Scale

INK, QUIET, LINE = "#1b1815", "#57514a", "#cfc8bc"
SERIF = "'Iowan Old Style', Charter, Georgia, 'Noto Serif', serif"
SANS = "Helvetica, Arial, sans-serif"

_WIDTH, _MARGIN, _EM, _LINE_HEIGHT, _LEGEND_WIDTH = 1040, 40, 28, 52, 320


def draw_svg(
    text: str, words: Sequence[Word], language: Language, scale: Scale, caption: str
) -> str:
    boxes, letters, top = [], [], _MARGIN
    for line in set_lines(text, words, language.direction, (_WIDTH - 2 * _MARGIN) / _EM):
        for left, box in line:
            x, width = _MARGIN + left * _EM, box.width * _EM
            if (heat := heat_of(box.word, scale.key)) is not None:
                boxes.append(
                    f'<rect x="{x - 3:.1f}" y="{top}" width="{width + 6:.1f}" height="42" rx="5" '
                    f'fill="{hex_colour(scale.palette, heat)}">'
                    f"<title>{value_label(box.word, scale.key)}</title></rect>"
                )
            # The length is fixed, so that each word keeps to its box in any font.
            letters.append(
                f'<text x="{x + width / 2:.1f}" y="{top + 31}" direction="{box.direction}" '
                f'textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs">'
                f"{escape(box.text)}</text>"
            )
        top += _LINE_HEIGHT
    height = top + 50 + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" fill="{INK}" lang="{language.code}">'
        f'<title>{escape(caption)}</title><rect width="{_WIDTH}" height="{height}" fill="#ffffff"/>'
        f"\n<g>{''.join(boxes)}</g>\n"
        f'<g font-family="{SERIF}" font-size="{_EM}" text-anchor="middle" pointer-events="none">'
        f"{''.join(letters)}</g>\n{_legend(scale, caption, top + 20)}</svg>\n"
    )


def _legend(scale: Scale, caption: str, top: int) -> str:
    left, right = _MARGIN + 12, _WIDTH - _MARGIN
    stops = "".join(
        f'<stop offset="{n / SHADES:g}" stop-color="{hex_colour(scale.palette, n / SHADES)}"/>'
        for n in range(SHADES + 1)
    )
    ticks = "".join(
        f'<text x="{left + _LEGEND_WIDTH * place:.1f}" y="{top + 30}" text-anchor="middle">'
        f"{escape(label)}</text>"
        for place, label in scale.labels()
    )
    return (
        f'<g font-family="{SANS}" font-size="14" fill="{QUIET}">'
        f'<linearGradient id="dwellmap-{scale.key}">{stops}</linearGradient>'
        f'<rect x="{left}" y="{top}" width="{_LEGEND_WIDTH}" height="12" '
        f'fill="url(#dwellmap-{scale.key})" stroke="{LINE}"/>{ticks}'
        f'<text x="{right}" y="{top + 11}" text-anchor="end" font-weight="bold">'
        f"{escape(scale.title)}, predicted</text>"
        f'<text x="{right}" y="{top + 30}" text-anchor="end">{escape(caption)}</text></g>'
    )
