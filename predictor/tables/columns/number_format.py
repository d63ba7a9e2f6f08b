"""How a table writes its numbers: the decimal mark, and the unit of its times."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import regex

from predictor.tables.cells import parse_number

SHORTEST_MS = 40
"""Less than any word is read in, on average."""
_LONGEST_SECONDS = 2.0
"""More than any table's middle word is read in."""
UNIT_FACTORS = {"ms": 1, "s": 1000}

_EITHER = regex.compile(r"\s*[1-9]\d{0,2}([.,])\d{3}\s*", regex.ASCII)
_DECIMAL = regex.compile(r"[^.,]*([.,])\d+|[\d.]+(,)\d+|[\d,]+(\.)\d+", regex.ASCII)


@dataclass(frozen=True)
class NumberFormat:
    decimal_marks: str = ""
    """The marks that the table's other cells show to be decimal."""
    ms: int = 0
    """The milliseconds in a unit, for a column of reading times."""

    def read(self, cell: str) -> float | None:
        """A cell's value, or None if it is not clearly a number.

        `1,234` is over a thousand in one country, and not in another. The table's other cells
        decide, and failing them that nobody reads a word in 1.234 ms.
        """
        value = parse_number(cell)
        if value is None or cell.isdecimal() or not (either := _EITHER.fullmatch(cell)):
            return None if value is None else value * (self.ms or 1)
        mark, is_too_short = either[1], self.ms == 1 and value < SHORTEST_MS
        if self.ms == UNIT_FACTORS["s"]:
            return value * self.ms
        if mark in self.decimal_marks:
            return None if is_too_short else value
        if self.decimal_marks or is_too_short:
            return round(value * 1000)
        return value if mark == "." else None


def decimal_marks(cells: Iterable[str]) -> str:
    """The marks that some cells use as decimal beyond doubt."""
    found = (_DECIMAL.fullmatch(cell) for cell in set(cells) if not _EITHER.fullmatch(cell))
    marks = {it[it.lastindex] for it in found if it and it[0].count(it[it.lastindex]) == 1}
    return "".join(sorted(marks))


def time_unit(cells: Sequence[str], words: Sequence[int]) -> str | None:
    """The unit in which some times are usual for their numbers of words, if there is one."""
    times = [
        (bool(_EITHER.fullmatch(cell)), value / max(count, 1))
        for cell, count in zip(cells, words, strict=True)
        if (value := parse_number(cell) or 0) > 0
    ]
    usual = median([t for is_either, t in times if not is_either] or [t for _, t in times] or [300])
    if SHORTEST_MS / 1000 <= usual <= _LONGEST_SECONDS:
        return "s"
    return "ms" if usual >= SHORTEST_MS else None
