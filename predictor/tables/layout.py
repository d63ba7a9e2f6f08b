"""Works out how a text file is laid out: its separator, its quoting and where its header is."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from predictor.tables.limits import MAX_CELL_CHARACTERS

ONE_COLUMN = "\x1f"
"""A separator that no typed text holds, so that commas in a one-column file stay text."""

_SEPARATORS = (ONE_COLUMN, "\t", ",", ";", "|")
_HEADER_ROWS = 30
_TITLE_ROWS = 3

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


@dataclass(frozen=True)
class Layout:
    separator: str
    skipped_lines: int
    """The number of titles and empty lines above the header."""
    header: list[str]
    known_names: int
    quoted: bool = True

    def reader(self, lines: Iterable[str]) -> Any:
        """A CSV reader that starts at the header."""
        return csv.reader(
            islice(lines, self.skipped_lines, None),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            strict=True,
        )

    def quotes_are_text(self, lines: Iterable[str], one_word_a_row: bool) -> bool:
        """Whether the file's quotation marks belong to its cells.

        Eye trackers write tabs and never quote, so `"Hello` is a word and opens no cell.
        """
        if self.separator not in ("\t", ONE_COLUMN):
            return False
        try:
            return any(
                "\n" in cell and (one_word_a_row or self.separator in cell)
                for row in self.reader(lines)
                for cell in row
            )
        except csv.Error:
            return True


def find_layout(lines: Sequence[str], is_known: Callable[[str], bool]) -> Layout | None:
    """The layout of a file that starts with these lines, or None if they are empty.

    The header is the row with the most known names, or else the first as wide as the table.

    Going by names, not by counting characters, reads `item;text` over `1;Ja, gut.` as two columns.
    """
    best: tuple[tuple[int, int, int], Layout] | None = None
    for separator in _SEPARATORS:
        split = enumerate(_cells(line, separator) for line in lines)
        rows = list(islice(((n, row) for n, row in split if "".join(row).strip()), _HEADER_ROWS))
        fullest = 0
        for above, (number, row) in enumerate(rows):
            names = [cell for cell in row if cell.strip()]
            known = sum(map(is_known, names)) if _is_whole(row, separator) else 0
            # A row of data may hold the word "text" too, but then a row as full stands above it.
            if len(names) > fullest or known >= 2 or (known == len(row) and above <= _TITLE_ROWS):
                alike = sum(len(other) == len(row) > 1 for _, other in rows)
                rank = (known, alike, -number)
                if best is None or rank > best[0]:
                    best = rank, Layout(separator, number, row, known)
            fullest = max(fullest, len(names))
    return best[1] if best else None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000].rstrip("\r\n")], delimiter=separator), [])


def _is_whole(row: list[str], separator: str) -> bool:
    """Whether a row has been split at its own separator.

    `word;id` is two names under the wrong separator, not the name `word id`.
    """
    return not any(other in cell for other in _SEPARATORS if other != separator for cell in row[:1])
