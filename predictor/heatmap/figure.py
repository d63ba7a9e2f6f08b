"""A heatmap that stands alone: in a notebook, or in an HTML or SVG file."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from predictor.errors import InputError
from predictor.heatmap.colours import colour_rules
from predictor.heatmap.markup import MEASURE_OF, SCALES, Word, heat_of, legend, word_spans
from predictor.heatmap.svg import INK, LINE, QUIET, SANS, SERIF, draw_svg
from predictor.languages import Language

NOTEBOOK_WORDS = 2_000
"""The most words that a notebook shows, as it keeps every output in its own file."""

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE = (
    f".dwellmap{{color-scheme:light;--ink:{INK};--quiet:{QUIET};--line:{LINE};max-width:60rem;"
    f"padding:0.8rem 1rem;background:#fff;color:var(--quiet);font:0.8rem {SANS}}}"
    f".dwellmap .heatmap{{margin-bottom:0.7rem;font:1.25rem/1.85 {SERIF};text-align:start}}"
    ".dwellmap .caption{display:flex;flex-wrap:wrap;gap:0.3rem 0.8rem;align-items:baseline}"
    ".dwellmap .caption .legend{align-self:start;margin-top:0.15rem}"
) + colour_rules(".dwellmap")


class Heatmap:
    """A scored text on one colour scale, with its legend and a caption."""

    def __init__(
        self, text: str, words: Sequence[Word], language: Language, scale: str, caption: str
    ) -> None:
        offered = [key for key in SCALES if any(heat_of(word, key) is not None for word in words)]
        key = next((key for key in SCALES if scale in (key, MEASURE_OF[key])), "")
        if key not in offered:
            fault = (
                f"The model gave this text no {MEASURE_OF[key]}"
                if key
                else f"There is no scale {scale!r}"
            )
            raise InputError(f"{fault}. Use one of: {', '.join(offered)}.")
        self._text, self._words, self._language = text, words, language
        self._scale, self._caption = SCALES[key], caption

    def to_html(self) -> str:
        """A whole page, which loads nothing else."""
        head = f'<meta charset="utf-8"><title>{escape(self._caption)}</title>'
        head += '<meta name="viewport" content="width=device-width, initial-scale=1">'
        return (
            f'<!doctype html>\n<html lang="en">{head}\n{self._fragment(len(self._words))}</html>\n'
        )

    def to_svg(self) -> str:
        """A picture on white, whose words stay text."""
        drawn = draw_svg(self._text, self._words, self._language, self._scale, self._caption)
        return _NOT_IN_XML.sub("", drawn)

    def save(self, path: Path | str) -> None:
        """Write a file that ends in `.html` or `.svg`."""
        writers = {".html": self.to_html, ".htm": self.to_html, ".svg": self.to_svg}
        path = Path(path)
        if path.suffix.lower() not in writers:
            raise InputError(f"Cannot save a heatmap as {path.name!r}. Use .html or .svg.")
        path.write_text(writers[path.suffix.lower()](), "utf-8", newline="")

    def _repr_html_(self) -> str:
        return self._fragment(NOTEBOOK_WORDS)

    def _fragment(self, most_words: int) -> str:
        words, text, note = self._words[:most_words], self._text.rstrip(), ""
        if len(words) < len(self._words):
            text = text[: words[-1]["end"]] + " …"
            note = f" · The first {len(words):,} of {len(self._words):,} words; save() writes all"
        scale, language = self._scale, self._language
        # The two `ignore` classes keep a notebook's MathJax from reading $5 and $6 as a formula.
        fragment = (
            f'<div class="dwellmap tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>'
            f'<div data-measure="{scale.key}">'
            f'<div class="heatmap" lang="{language.code}" dir="{language.direction}">'
            f"{word_spans(text, words, language, scale.key, titles=True)}</div>"
            f'<div class="caption"><b>{escape(scale.title)}, predicted</b>{legend(scale)}'
            f"<span>{escape(self._caption)}{note}</span></div></div></div>"
        )
        return _NOT_IN_XML.sub("", fragment)
