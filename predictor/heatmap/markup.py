"""The markup of a heatmap's words and legend, as the site and notebooks both show it."""

from collections.abc import Container, Iterable, Sequence
from html import escape
from typing import Any

from predictor.languages import LANGUAGES, Language
from predictor.measures import MEASURES
from predictor.scales import SURPRISAL, Scale

Word = dict[str, Any]

_SCALED = sorted(
    [*((it.scale, name) for name, it in MEASURES.items() if it.scale), (SURPRISAL, "surprisal")],
    key=lambda pair: pair[0].rank,
)
SCALES = {scale.key: scale for scale, _ in _SCALED}
MEASURE_OF = {scale.key: name for scale, name in _SCALED}
DEFAULT_SCALE = next(iter(SCALES))

SHADES = 20
"""The steps of heat that have a class of their own, for where no script sets the exact heat."""


def scales_of(fields: Container[str]) -> dict[str, Scale]:
    """The scales that words with these fields can be shown on, by key."""
    return {key: scale for key, scale in SCALES.items() if MEASURE_OF[key] in fields}


def heat_of(word: Word, key: str) -> float | None:
    """A word's heat on a scale, or None if it has no value for that scale's measure."""
    value = word.get(MEASURE_OF[key])
    return None if value is None else SCALES[key].heat(value)


def with_heat(words: Iterable[Word]) -> list[Word]:
    """Each word with its `heat` on every scale, so that a page switches without a request."""
    return [word | {"heat": {key: heat_of(word, key) for key in SCALES}} for word in words]


def word_spans(
    text: str,
    words: Sequence[Word],
    language: Language,
    key: str,
    marked: Container[int] = (),
    titles: bool = False,
) -> str:
    """The text as HTML, with a coloured span for each word. `titles` adds its value on hover.

    Paragraphs in another language than the given one stand in an element that names theirs.
    """
    parts, position, current = [], 0, language
    for number, word in enumerate(words):
        if (its := LANGUAGES.get(word.get("language") or "", current)) is not current:
            line = max(text.rfind("\n", position, word["start"]) + 1, position)
            parts += [escape(text[position:line]), "</div>" * (current is not language)]
            parts.append(f'<div lang="{its.code}" dir="{its.direction}">' * (its is not language))
            position, current = line, its
        heat = heat_of(word, key)
        shade = " blank" if heat is None else f" heat{round(heat * SHADES)}"
        title = f' title="{value_label(word, key)}"' if titles and heat is not None else ""
        opening = f'<span class="word{shade}{" marked" * (number in marked)}"{title}>'
        parts.append(
            f"{escape(text[position : word['start']])}{opening}{escape(word['text'])}</span>"
        )
        position = word["end"]
    return "".join(parts) + escape(text[position:]) + "</div>" * (current is not language)


def value_label(word: Word, key: str) -> str:
    """A word's value on a scale, such as `Total time: 312 ms`."""
    scale = SCALES[key]
    value = scale.shown(word[MEASURE_OF[key]])
    number = f"{value:.0f}" if scale.ticks[-1] >= 10 else f"{value:.2f}"
    return escape(f"{scale.title}: {number}{' ' * scale.unit.isalpha()}{scale.unit}")


def legend(scale: Scale, hidden: bool = False) -> str:
    """A scale's legend as inline SVG, which takes its colours from the style sheet."""
    shades = "".join(
        f'<rect class="heat{n}" x="{100 * (n - 0.5) / SHADES:.1f}%" width="5.4%" height="10"/>'
        for n in range(SHADES + 1)
    )
    ticks = "".join(
        f'<text x="{100 * place:.1f}%" y="100%" dy="-3">{escape(label)}</text>'
        for place, label in scale.labels()
    )
    title = escape(scale.title)
    label = f"{title}, from {scale.ticks[0]} to {scale.ticks[-1]} {escape(scale.unit)}"
    return (
        f'<svg class="legend" data-for="{scale.key}" data-name="{title}" role="img" '
        f'aria-label="{label}"{" hidden" * hidden}><svg height="10">{shades}</svg>'
        f'<rect class="frame" width="100%" height="10"/>{ticks}</svg>'
    )
