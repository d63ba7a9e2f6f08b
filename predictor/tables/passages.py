"""A table's texts, and the rows that they came from."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from predictor.tables.table import WordList
from predictor.text.usual_languages import Usual

PIECE = (
    "This is a piece of a broken word. It has the whole word's predictions, and is not compared."
)


@dataclass(frozen=True)
class Passage:
    """A text to score. Its segments are the user's words or areas if `segmented`, else regions."""

    language: str
    """A code, or what the user wrote instead of one; empty to detect it."""
    segments: Sequence[str]
    segmented: bool
    usual: Usual | None = None
    """The languages of its table."""
    words: int = 0
    """How many words it counts as, before it is scored."""

    @cached_property
    def digest(self) -> str:
        """A key that is the same for the same text of a table. Stored results are found by it."""
        segments = [s.words if isinstance(s, WordList) else s for s in self.segments]
        contents = json.dumps([self.language, segments, self.segmented])
        return hashlib.blake2b(contents.encode(), digest_size=12).hexdigest()


@dataclass(slots=True)
class Entry:
    """A row of the table, or one condition's cell in it, and where its words are in a passage."""

    index: int
    line: int
    cells: list[str]
    own: list[str]
    """Its segments."""
    words: int
    condition: str = ""
    """The name of its column, in a table with a column for each condition."""
    passage: Passage | None = None
    segments: range = range(0)
    problem: str = ""
    """Why there is no passage."""
    note: str = ""
    """What is doubtful about its passage."""


@dataclass
class Block:
    """Consecutive rows whose texts are all complete, and those texts with their first rows."""

    entries: list[Entry] = field(default_factory=list)
    passages: list[tuple[Passage, Entry]] = field(default_factory=list)
    words: int = 0
