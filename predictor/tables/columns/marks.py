"""How a table's texts are parted into regions and words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import regex

from predictor.tables.choices import NO_MARK
from predictor.tables.columns.draft import Draft
from predictor.tables.columns.text_columns import TEXTS

_USUAL_MARK = "|"
_OTHER_MARKS = "/*^\\~¦"
_JOINED = regex.compile(r"[\p{L}\p{M},;]_\p{L}")
_JUDGED_TEXTS = 2000


@dataclass(frozen=True)
class Marks:
    sign: str = _USUAL_MARK
    """What stands between regions: a sign, a space, or nothing if the texts have none."""
    trim: tuple[int, int] = (0, 0)
    """How many signs at a text's start and end only frame it, and leave no region empty."""
    underscores: bool = False
    """Whether underscores stand for spaces."""

    def regions(self, text: str) -> list[str]:
        parts = text.split(self.sign.strip() or None) if self.sign else [text]
        if len(parts) < 2:
            return [self.spaced(text)]
        first = next((n for n, part in enumerate(parts) if part or n >= self.trim[0]), len(parts))
        del parts[:first]
        last = next((n for n, p in enumerate(reversed(parts)) if p or n >= self.trim[1]), 0)
        return [self.spaced(part) for part in parts[: len(parts) - last]] or [""]

    def spaced(self, text: str) -> str:
        return (text.replace("_", " ") if self.underscores else text).strip()


def find_marks(draft: Draft, shape: str) -> Marks:
    columns = draft.having("word", "text", "condition_text")
    texts = [cell[:5000] for column in columns for cell in column.cells[:_JUDGED_TEXTS] if cell]
    choices, is_whole = draft.choices, shape == TEXTS and len(draft.having("text")) < 2
    underscores = choices.underscores == "spaces" or (
        not choices.underscores and _joins_words(texts, is_whole)
    )
    if underscores:
        draft.say("Underscores", "read as spaces", "underscores")
    if not is_whole or choices.region_mark == NO_MARK:
        return Marks("", underscores=underscores)
    sign = choices.region_mark.strip() or _find_sign(draft, texts, underscores)
    marked = [text for text in texts if sign in text]
    if marked or choices.region_mark:
        parted = f"parted by {'spaces' if sign == ' ' else repr(sign)}"
        draft.say("Regions", parted if marked else f"no text has {sign!r}", "region_mark")
    return _trimmed(Marks(sign, underscores=underscores), marked)


def _joins_words(texts: Sequence[str], is_whole: bool) -> bool:
    """Whether underscores are too common to be part of names and addresses."""
    tokens = [token for text in texts for token in text.split()]
    joined = sum(bool(_JOINED.search(token)) for token in tokens)
    having = sum(bool(_JOINED.search(text)) for text in texts)
    return joined > 0.04 * len(tokens) and (not is_whole or having >= len(texts) / 4)


def _find_sign(draft: Draft, texts: Sequence[str], underscores: bool) -> str:
    if any(_USUAL_MARK in text for text in texts):
        return _USUAL_MARK
    for sign in _OTHER_MARKS:
        having = [text for text in texts if sign in text and "://" not in text]
        if len(having) > 1 and len(having) >= 0.6 * len(texts):
            if all(f" {sign} " in text and len(text) < 1000 for text in having):
                return sign
            if sum(text.count(sign) > 1 and len(text) < 1000 for text in having) > len(having) / 2:
                text = f"Most texts have {sign!r}, which may part their regions or be read."
                draft.ask(text, "region_mark", [sign, NO_MARK])
                break
    return " " if underscores else _USUAL_MARK


def _trimmed(marks: Marks, texts: Sequence[str]) -> Marks:
    """The marks with the trim under which most texts have as many regions as the others."""

    def badness(tried: Marks) -> tuple[int, int]:
        split = list(map(tried.regions, texts))
        always_empty = sum(all(not regions[end] for regions in split) for end in (0, -1))
        return len(set(map(len, split))), always_empty

    if not any(text.startswith(marks.sign) or text.endswith(marks.sign) for text in texts):
        return marks
    return min((replace(marks, trim=(a, b)) for a, b in product((0, 1), repeat=2)), key=badness)
