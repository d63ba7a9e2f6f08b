"""A table's first rows, and what each column holds in them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, zip_longest
from statistics import fmean

import regex

from predictor.tables.cells import ends_sentence, is_missing, name_key, parse_number, plain_id
from predictor.tables.table import Table, WordList

_MOST_ROWS, _MOST_CELLS, _MOST_CHARACTERS = 20_000, 400_000, 4_000_000
_JUDGED_CELLS = 200
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{L}[^\s|_\p{Han}]*")
_LETTER = regex.compile(r"\p{L}")
_CODE = regex.compile(r"(?=.*(\d|\.[a-z]))[\w./-]+", regex.ASCII)
"""An identifier or a file's name, such as `exp1_item_a`."""


def word_count(cell: str) -> int:
    """Roughly how many words a cell starts with, however they are parted."""
    return 1 if _CODE.fullmatch(cell[:200]) else len(_WORD.findall(cell[:600]))


def is_sentence(cell: str) -> bool:
    """Whether a cell is several words that end in a stop, or are parted into regions."""
    return word_count(cell) > 1 and (ends_sentence(cell) or "|" in cell)


def has_letters(cell: str) -> bool:
    return bool(_LETTER.search(cell))


@dataclass(eq=False)
class Column:
    number: int
    title: str
    cells: list[str]
    """A cell for each row of the sample, without space around it."""
    has_lists: bool = False
    """Whether a frame's cells hold lists of words."""

    @cached_property
    def key(self) -> str:
        return name_key(self.title)

    @cached_property
    def ids(self) -> list[str]:
        """The cells, in one spelling for each identifier."""
        spellings = {cell: plain_id(cell).casefold() for cell in set(self.cells)}
        return list(map(spellings.__getitem__, self.cells))

    @cached_property
    def filled(self) -> list[str]:
        """An even selection of the cells that hold something."""
        missing = set(filter(is_missing, set(self.cells)))
        cells = [cell for cell in self.cells if cell not in missing]
        return cells[:: len(cells) // _JUDGED_CELLS + 1]

    def filled_down(self) -> "Column":
        """The column with each empty cell continuing the one above it."""
        above = ""
        return Column(self.number, self.title, [above := cell or above for cell in self.cells])

    def share(self, test: Callable[[str], object]) -> float:
        """The share of the filled cells that pass a test."""
        return sum(bool(test(cell)) for cell in self.filled) / max(len(self.filled), 1)

    @cached_property
    def is_numeric(self) -> bool:
        return self.share(lambda cell: parse_number(cell) is not None) >= 0.6

    @cached_property
    def is_lettered(self) -> bool:
        return not self.is_numeric and self.share(has_letters) >= 0.5

    @cached_property
    def mean_words(self) -> float:
        return fmean(map(word_count, self.filled)) if self.is_lettered else 0

    @cached_property
    def has_sentences(self) -> bool:
        return self.mean_words > 1 and self.share(is_sentence) >= 0.5

    @cached_property
    def is_prose(self) -> bool:
        """Whether it holds sentences, with or without stops, and not labels or single words."""
        distinct = len(set(self.filled))
        is_varied = distinct > 8 or distinct > len(self.filled) / 2
        return self.has_sentences or self.mean_words >= (2.5 if is_varied else 5)

    @cached_property
    def mean_run(self) -> float:
        """How many consecutive rows share a value, on average."""
        return len(self.cells) / max(sum(1 for _ in groupby(self.cells)), 1)


def columns_of(rows: Sequence[Sequence[str]], header: Sequence[str] = ()) -> list[Column]:
    by_column = zip_longest(header, *rows, fillvalue="")
    return [
        Column(number, title, list(map(str.strip, cells)), WordList in map(type, cells))
        for number, (title, *cells) in enumerate(by_column)
    ]


def sample_size(columns: int) -> int:
    return min(_MOST_ROWS, _MOST_CELLS // max(columns, 1))


def sample_rows(table: Table) -> list[list[str]]:
    """The rows on which a table's columns are judged: all of a usual sheet's."""
    rows, characters = [], 0
    for _, row in table.rows():
        rows.append(row)
        characters += sum(map(len, row))
        if len(rows) >= sample_size(len(row)) or characters > _MOST_CHARACTERS:
            break
    return rows
