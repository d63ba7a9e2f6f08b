"""A table as the rest of the library sees it: a header, and rows of strings."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from predictor.errors import InputError
from predictor.tables.cells import name_key
from predictor.tables.choices import Decision

Row = tuple[int, list[str]]
"""The line on which a row starts, and a cell for each column."""

ColumnTypes = dict[str, type]
"""Each column's name and type, in a table to be written. Any cell may also be None."""

Records = list[dict[str, Any]]
"""A small table as a dictionary for each row."""


class WordList(str):
    """A cell that holds a user's own words, as a frame's can. As a string, it is those joined."""

    words: tuple[str, ...]

    @classmethod
    def of(cls, words: tuple[str, ...]) -> "WordList":
        cell = cls(" ".join(words))
        cell.words = words
        return cell


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: Callable[[], Iterator[Row]] = field(default=lambda: iter(()))
    """A function that gives the rows from the start, without the empty ones."""
    decisions: list[Decision] = field(default_factory=list)
    """How its file was read."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """The kinds of line that the latest reading of `rows` has left out."""

    def column(self, name: str) -> int:
        """The column with this name, in any letter case unless that leaves two."""
        found = [n for n, title in enumerate(self.header) if title == name] or [
            n for n, title in enumerate(self.header) if name_key(title) == name_key(name)
        ]
        if len(found) > 1:
            raise InputError(f"{self.name} has {len(found)} columns named {name!r}. Rename one.")
        if not found:
            raise InputError(f"{self.name} has no column named {name!r}. {self.listing()}")
        return found[0]

    def listing(self) -> str:
        return f"Its columns are: {', '.join(repr(title[:30]) for title in self.header[:20])}."
