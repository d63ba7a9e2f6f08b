"""Which script a text is written in."""

from collections import Counter

import regex

from predictor.languages import LANGUAGES

_OFFERED = sorted({language.script for language in LANGUAGES.values()} - {"Han"})
_RUN = regex.compile(
    "|".join(rf"(?P<{name}>[\p{{{name}}}&&\p{{L}}][\p{{{name}}}\p{{M}}]*+)" for name in _OFFERED)
    + r"|(?P<Han>[\p{Han}&&\p{L}]{1,2})"
    + r"|(?P<Kana>[\p{Hiragana}\p{Katakana}][\p{Hiragana}\p{Katakana}ー]{0,2})"
    + r"|(?P<Other>[\p{L}--\p{Common}][\p{L}\p{M}]{0,7})",
    regex.V1,
)
_ASCII_LETTER = regex.compile("[A-Za-z]")
_NOT_LATIN = regex.compile(r"[\p{L}--[\p{Latin}\p{Common}]]", regex.V1)


def script_shares(text: str) -> dict[str, float]:
    """Each script's share of the words, the largest first. Empty if there are no letters."""
    if (text.isascii() or not _NOT_LATIN.search(text)) and _ASCII_LETTER.search(text):
        return {"Latin": 1.0}
    counts: Counter[str] = Counter()
    for run in _RUN.finditer(text):
        # A letter alone is often a symbol, as in a formula.
        counts[run.lastgroup or ""] += 4 if len(run[0]) > 1 or run[0] > "\u2fff" else 1
    if 5 * counts["Kana"] > counts["Han"]:  # Japanese writes Han characters too.
        counts["Kana"] += counts.pop("Han", 0)
    total = counts.total()
    return {script: count / total for script, count in counts.most_common() if count}
