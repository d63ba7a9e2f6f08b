"""Finds the texts in a table's rows, holding no more rows in memory than it must."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from predictor.errors import InputError
from predictor.languages import language_key
from predictor.options import Options
from predictor.tables.cells import name_key, parse_number, plain_id, short_label
from predictor.tables.limits import (
    CELL_WEIGHT,
    DEFAULT_LIMITS,
    MAX_REPEATED_CHARACTERS,
    MAX_TEXT_ROWS,
    WEIGHT_A_WORD,
    Limits,
)
from predictor.tables.roles import ROLES, check_roles
from predictor.tables.table import Table, WordList
from predictor.text.chinese import has_han
from predictor.text.words import count_words

REGION_MARK = "|"

_BLOCK_WORDS = 500
_NO_ITEM = (
    "The cell that says which text this row is in is empty. Fill it in, or ignore its column."
)
_CLASH = (
    "Two different words or regions have one place in this text. "
    "Mark the columns that tell texts apart as item or condition."
)


@dataclass(frozen=True)
class Passage:
    """A text to score. Its segments are the user's own words if `segmented`, else its regions."""

    language: str
    """A code, or what the user wrote instead of one; empty to detect it."""
    segments: Sequence[str]
    segmented: bool
    words: int = 0
    """How many words it counts as, before it is scored."""

    @cached_property
    def digest(self) -> str:
        """A key that is the same for the same text. Stored results are found by it."""
        segments = [s.words if isinstance(s, WordList) else s for s in self.segments]
        contents = json.dumps([self.language, segments, self.segmented])
        return hashlib.blake2b(contents.encode(), digest_size=12).hexdigest()


@dataclass(slots=True)
class Entry:
    """A row of the table, and where its words are in a passage."""

    index: int
    cells: list[str]
    words: int
    passage: Passage | None = None
    segments: range = range(0)
    problem: str = ""
    """Why there is no passage."""


@dataclass
class Block:
    """Consecutive rows whose texts are all complete, and those texts with their first rows."""

    entries: list[Entry] = field(default_factory=list)
    passages: list[tuple[Passage, Entry]] = field(default_factory=list)
    words: int = 0


class Corpus:
    """A table with roles. Making one reads the whole table once, so a bad file fails at once."""

    def __init__(
        self,
        table: Table,
        roles: Sequence[str],
        options: Options,
        limits: Limits = DEFAULT_LIMITS,
        last_rows: list[int] | None = None,
    ) -> None:
        """Check the table, and count its words.

        The language in `options` is for the rows that name none.

        With the `last_rows` of an earlier reading, the table is not checked or counted again.
        """
        check_roles(table, roles)
        self.table, self._language, self.readers = table, options.language, options.readers
        self.columns = {name: [n for n, r in enumerate(roles) if r == name] for name in ROLES}
        self.by_word = "word" in roles
        self._text = self.columns["word" if self.by_word else "text"]
        self._dot_is_missing = name_key(table.header[self._text[0]]) == "ialabel"
        self._item = self.columns["item"] or self.columns["sentence"]
        self._key = self._key_reader()
        self.words = 0
        self.last_rows = self._scan(limits) if last_rows is None else last_rows
        """The indices of the rows on which texts of several rows end."""

    def label(self, entry: Entry, role: str) -> str:
        columns = self._item if role == "item" else self.columns[role]
        return short_label(" / ".join(plain_id(entry.cells[n]) for n in columns))

    def _key_reader(self) -> Callable[[list[str]], int] | None:
        """A function from a row to its text's key, or None if each row is a text of its own."""
        if not self.by_word and not (self._item and self.columns["region"]):
            return None
        ids = [*self._item, *self.columns["condition"], *self.columns["participant"]]
        columns = [*ids, *self.columns["language"]]
        as_written = itemgetter(*columns) if columns else lambda cells: ()
        previous: tuple[object, int] = (None, 0)

        def key(cells: list[str]) -> int:
            nonlocal previous
            if (written := as_written(cells)) != previous[0]:  # Most rows repeat the last one's.
                text = "\0".join([plain_id(cells[n]) for n in ids]).casefold()
                previous = written, hash((text, self._language_of(cells)))
            return previous[1]

        return key

    def _language_of(self, cells: list[str]) -> str:
        column = self.columns["language"]
        return (column and language_key(cells[column[0]][:40])) or self._language

    def _scan(self, limits: Limits) -> list[int]:
        if max(map(len, self.table.header)) > MAX_REPEATED_CHARACTERS:
            raise InputError(
                f"{self.table.name} has a column name of over {MAX_REPEATED_CHARACTERS:,} "
                "characters. Shorten it."
            )
        last_rows: dict[int, int] = {}
        sizes: dict[int, int] = {}
        weight = 0
        for index, (line, cells) in enumerate(self.table.rows()):
            self.words += (words := self._words(cells))
            weight += words * CELL_WEIGHT * len(cells)
            if words > 1:
                weight += words * sum(n for n in map(len, cells) if n <= MAX_REPEATED_CHARACTERS)
            if weight > WEIGHT_A_WORD * limits.words:
                raise InputError(
                    f"{self.table.name}, line {line}: with its columns repeated for every word, "
                    "the result would be too large. Remove columns, or split it up."
                )
            if self.words > limits.words:
                raise InputError(
                    f"{self.table.name}, line {line}: the table is over the limit of "
                    f"{limits.words:,} words. Split it up."
                )
            if self._key:
                key = self._key(cells)
                last_rows[key] = index
                sizes[key] = size = sizes.get(key, 0) + 1
                if size > MAX_TEXT_ROWS:
                    raise InputError(
                        f"{self.table.name}, line {line}: one text has over {MAX_TEXT_ROWS:,} "
                        "rows. Add a `text_id` column that tells the texts apart."
                    )
        if not self.words:
            raise InputError(f"{self.table.name} has a header but no rows.")
        return sorted(last_rows.values())

    def _words(self, cells: list[str]) -> int:
        """The most rows of output that a row gives: one for each word, and each empty region."""
        if self.by_word:
            return 1
        segments, language = self._segments(cells), self._language_of(cells)
        # A row that is only part of a text may be read as Chinese for the sake of another row.
        chinese = (
            language == "zh" or any(map(has_han, segments)) or bool(self._key and not language)
        )
        return sum(count_words(segment, chinese) or 1 for segment in segments)

    def blocks(self) -> Iterator[Block]:
        block, last_rows = Block(), set(self.last_rows)
        unfinished: dict[int, list[Entry]] = {}
        for index, (_, cells) in enumerate(self.table.rows()):
            entry = Entry(index, cells, self._words(cells))
            block.entries.append(entry)
            block.words += entry.words
            key = self._key(cells) if self._key else index
            unfinished.setdefault(key, []).append(entry)
            if not self._key or index in last_rows:
                block.passages += self._passage(unfinished.pop(key))
                if not unfinished and block.words >= _BLOCK_WORDS:
                    yield block
                    block = Block()
        if block.entries:
            yield block

    def _passage(self, entries: list[Entry]) -> list[tuple[Passage, Entry]]:
        """The entries' passage, if they make one. Each entry is told its place, or its problem."""
        if self._key and self._item and not self.label(entries[0], "item").strip(" /"):
            return _refused(entries, _NO_ITEM)
        segments: list[str] = []
        placed: list[Entry] = []
        previous_place, words = None, 0
        for place, entry in self._in_order(entries):
            own = self._segments(entry.cells)
            if place != previous_place:
                segments += own
                words += entry.words
            elif own != segments[-len(own) :]:
                return _refused(entries, _CLASH)
            entry.segments, previous_place = range(len(segments) - len(own), len(segments)), place
            placed.append(entry)
        if not placed:
            return []
        passage = Passage(self._language_of(placed[0].cells), segments, self.by_word, words)
        for entry in placed:
            entry.passage = passage
        return [(passage, placed[0])]

    def _in_order(self, entries: list[Entry]) -> list[tuple[tuple[float, float], Entry]]:
        """The entries with their places: words by sentence and position, others as in the file."""
        if not self.by_word:
            regions = [self.label(entry, "region") for entry in entries]
            order = {region: n for n, region in enumerate(dict.fromkeys(regions))}
            places = [(0.0, float(order[region])) for region in regions]
            return sorted(zip(places, entries, strict=True), key=itemgetter(0))
        if not self.columns["position"]:
            return [((0, entry.index), entry) for entry in entries]
        names = [""] * len(entries)
        if self.columns["sentence"]:
            names = [self.label(entry, "sentence") for entry in entries]
        numbers = {name: parse_number(name) for name in dict.fromkeys(names)}
        numbered = None not in numbers.values()
        ranks = {name: (numbers[name] or 0) if numbered else n for n, name in enumerate(numbers)}
        column = self.columns["position"][0]
        ordered = []
        for name, entry in zip(names, entries, strict=True):
            position = parse_number(entry.cells[column])
            if position is None:
                entry.problem = f"The {self.table.header[column]} cell is not a number."
            else:
                ordered.append(((ranks[name], position), entry))
        return sorted(ordered, key=itemgetter(0))

    def _segments(self, cells: list[str]) -> list[str]:
        texts = [c if isinstance(c := cells[n], WordList) else c.strip() for n in self._text]
        if self._dot_is_missing and texts == ["."]:
            return [""]
        if self.by_word or len(texts) > 1 or isinstance(texts[0], WordList):
            return texts
        return [part.strip() for part in texts[0].strip(REGION_MARK).split(REGION_MARK)]


def _refused(entries: list[Entry], problem: str) -> list[tuple[Passage, Entry]]:
    for entry in entries:
        entry.problem = problem
    return []
