"""What a caller in Python may give as a text: a string, or a list of their own words."""

import operator
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import accumulate

from predictor.errors import InputError
from predictor.result import Columns, Result
from predictor.text.prepare import Text, prepare_text, prepare_words
from predictor.text.spelling import core

TextOrWords = str | Iterable[str]


@dataclass(frozen=True)
class Input:
    """A caller's text, ready to be scored."""

    text: str
    """The string, or the caller's words with a space between them."""
    spans: list[tuple[int, int]]
    """The offsets in `text` of each word of the answer."""
    scored: list[int]
    """The numbers of those that are scored. A caller's word that shows nothing is not."""
    prepared: Text

    @classmethod
    def of(cls, given: TextOrWords, language: str) -> "Input":
        if isinstance(given, str):
            prepared = prepare_text(given, language)
            return cls(given, prepared.spans, list(range(len(prepared.spans))), prepared)
        words = _own_words(given)
        prepared = prepare_words(words, language)
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        spans = [(start, start + len(word)) for word, start in zip(words, starts, strict=False)]
        return cls(" ".join(words), spans, [number for number, _ in prepared.spans], prepared)

    def result(self, scores: Columns) -> Result:
        """The answer for the scored words' values, with None for each other word's."""
        if len(self.scored) < len(self.spans):
            row_of = {number: row for row, number in enumerate(self.scored)}
            rows = [row_of.get(number) for number in range(len(self.spans))]
            scores = {
                name: [None if row is None else column[row] for row in rows]
                for name, column in scores.items()
            }
        return Result.in_text(self.text, self.spans, self.prepared.language.code, scores)

    def find(self, word: int | str) -> int:
        """The place among the scored words of one that is named by its index or its spelling."""
        if isinstance(word, str):
            for place, number in enumerate(self.scored):
                spelt = self.text[slice(*self.spans[number])]
                if word in (spelt, core(spelt)):
                    return place
            raise InputError(f"The text has no word {word[:40]!r}.")
        number = operator.index(word)
        try:
            return self.scored.index(number + len(self.spans) * (number < 0))
        except ValueError:
            raise InputError(f"The text has no word at index {number}.") from None


def _own_words(given: object) -> list[str]:
    is_table = getattr(given, "ndim", 1) > 1 or hasattr(given, "columns")
    if is_table or isinstance(given, bytes | Mapping | Set) or not isinstance(given, Iterable):
        raise TypeError(f"text must be a str or a list of words, not {type(given).__name__}")
    words = list(given)
    for number, word in enumerate(words):
        if not isinstance(word, str):
            raise TypeError(
                f"each word must be a str, but the one at index {number} is {word!r:.40}"
            )
    return list(map(str, words))
