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
_WORD = 4
"""The weight of a word, against that of a letter alone."""
_OTHER_THAN = {
    name: regex.compile(rf"[\p{{L}}--[\p{{{name}}}\p{{Common}}]]", regex.V1)
    for name in (*_OFFERED, "Han")
}


def only_script(text: str) -> str | None:
    """The script of all of a text's letters, if there is one. This is quicker than the shares."""
    first = _RUN.search(text)
    script = first and first.lastgroup
    is_only = script in _OTHER_THAN and (text.isascii() or not _OTHER_THAN[script].search(text))
    return script if is_only else None


def script_shares(text: str) -> dict[str, float]:
    """Each script's share of the words, the largest first. Empty if there are no letters."""
    if script := only_script(text):
        return {script: 1.0}
    counts: Counter[str] = Counter()
    for run in _RUN.finditer(text):
        # A letter alone is often a symbol, as in a formula.
        counts[run.lastgroup or ""] += _WORD if len(run[0]) > 1 or run[0] > "\u2fff" else 1
    if counts["Han"]:  # Its punctuation tells Chinese with many foreign names from the reverse.
        counts["Han"] += _WORD * sum(map(text.count, "、，。"))
    if 5 * counts["Kana"] > counts["Han"]:  # Japanese writes Han characters too.
        counts["Kana"] += counts.pop("Han", 0)
    total = counts.total()
    return {script: count / total for script, count in counts.most_common() if count}


def main_script(text: str) -> str:
    """The script of most of a text's words, or nothing if it has no letters."""
    return next(iter(script_shares(text)), "")
