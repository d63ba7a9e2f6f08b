"""How much of each word a reader has already met in the same text."""

from collections.abc import Iterable
from functools import lru_cache

from predictor.languages import Language
from predictor.runtime.supervision import interruptible
from predictor.text.spelling import core, unpointed

_STEM_LETTERS = 6
_RUN_LETTERS = {"Han": 2, "Hangul": 2, "Hebrew": 3, "Arabic": 3}
"""The length of a run of letters, in the scripts in which fewer than four make a morpheme."""
_RECENT_WORDS = 120
"""How far back a run counts. In a long text, every run would have come up by chance."""
_MOST_LETTERS = 40


class Repetition:
    """The stems and the runs of letters of a text so far.

    Runs find a root again behind a prefix, in a compound or under another ending.
    """

    def __init__(self) -> None:
        self._stems: dict[str, int] = {}
        self._runs: dict[str, int] = {}
        """The number of the last word at which each run still counts."""
        self._words = 0

    def read(self, words: Iterable[str], language: Language) -> tuple[list[int], list[float]]:
        """For the next words: how often each stem came before, and its share of recent runs."""
        size, stems, seen = _RUN_LETTERS.get(language.script, 4), self._stems, self._runs
        mentions, familiarity = [], []
        for word in interruptible(words):
            stem, runs = (_remembered if len(word) <= _MOST_LETTERS else _parts)(word, size)
            mentions.append(earlier := stems.get(stem, 0))
            stems[stem] = earlier + 1
            number = self._words = self._words + 1
            known = 0
            for run in runs:
                known += seen.get(run, 0) >= number
                seen[run] = number + _RECENT_WORDS
            familiarity.append(known / len(runs))
        return mentions, familiarity


def _parts(word: str, size: int) -> tuple[str, tuple[str, ...]]:
    letters = core(unpointed(word))
    folded = letters[:_MOST_LETTERS].casefold()
    runs = {folded[n : n + size] for n in range(max(len(folded) - size, 0) + 1)}
    return letters[:_STEM_LETTERS].casefold(), tuple(runs)


_remembered = lru_cache(maxsize=20_000)(_parts)
