"""A text's scored words as named columns, and the one form in which they are stored."""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgpack

from predictor.measures import MEASURES

Columns = dict[str, list[Any]]
"""A value for each word, by the name of a field."""

COVARIATES: dict[str, type] = {"length": int, "zipf": float, "ipa": str, "surprisal": float}
"""The fields that describe a word, and are no prediction of its reading."""

WORD_FIELDS = [
    *MEASURES,
    "expected_ms",
    *(bound for measure in MEASURES.values() if measure.interval for bound in measure.bounds),
    *COVARIATES,
]
"""The names of what is said of each word. A model gives None for what it lacks."""


@dataclass
class Result:
    """The scored words of a text, or the reason why it has none.

    Beside a model's fields, `columns` has each word's `text`, its `language` and its place: `start`
    and `end` in a string, or the `segment` of a table's passage.
    """

    language: str = ""
    """The text's main language."""
    columns: Columns = field(default_factory=dict)
    problem: str = ""

    @classmethod
    def in_text(
        cls, text: str, spans: Sequence[Sequence[int]], language: str, scores: Columns
    ) -> "Result":
        """The result for the words that stand at these offsets of a string."""
        places: Columns = {
            "text": [text[start:end] for start, end in spans],
            "start": [start for start, _ in spans],
            "end": [end for _, end in spans],
        }
        return cls(language, places | scores)

    @classmethod
    def joined(cls, parts: Iterable["Result"]) -> "Result":
        """One result from the consecutive chunks of a text."""
        whole = cls()
        for part in parts:
            whole.language = part.language
            for name, column in part.columns.items():
                whole.columns.setdefault(name, []).extend(column)
        return whole

    def __getitem__(self, name: str) -> list[Any]:
        """A column. A result with a problem has no words, so all of its columns are empty."""
        return [] if self.problem else self.columns[name]

    def word_languages(self) -> list[str]:
        """Each word's language. A result that names none has one for the whole text."""
        return self.columns.get("language") or [self.language] * len(self["text"])

    def languages(self) -> list[str]:
        """The text's languages, the main one first."""
        return [*filter(None, dict.fromkeys([self.language, *self.columns.get("language", ())]))]

    def records(self, words: slice = slice(None)) -> list[dict[str, Any]]:
        """A dictionary for each word, as Python's callers, the API and the pages get them."""
        rows = zip(*(column[words] for column in self.columns.values()), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def words_in(self, first_segment: int, stop: int) -> range:
        """The numbers of the words in a run of a passage's segments."""
        segments = self["segment"]
        return range(bisect_left(segments, first_segment), bisect_left(segments, stop))

    def to_bytes(self, compression: int = 1) -> bytes:
        """The stored form: MessagePack, in zlib. Half a surrogate pair in a word is kept too."""
        return zlib.compress(msgpack.packb(vars(self), unicode_errors="surrogatepass"), compression)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Result":
        return cls(**msgpack.unpackb(zlib.decompress(data), unicode_errors="surrogatepass"))
