"""How much one table may hold."""

from dataclasses import dataclass

from predictor.errors import InputError

MAX_CELL_CHARACTERS = 1_000_000
TOO_LONG = f"a text is over the limit of {MAX_CELL_CHARACTERS:,} characters."
MAX_COLUMNS = 2_000
MAX_TEXT_ROWS = 100_000
MAX_REPEATED_CHARACTERS = 2_000
"""The longest cell that is repeated on each word's row, which takes quadratic room."""
MAX_LABEL_CHARACTERS = 500
"""The longest name of an item, condition or region that results repeat whole."""
CELL_WEIGHT, WEIGHT_A_WORD = 20, 4_000
"""The limit on a result's size.

Each word's row of output repeats the user's cells. Their characters, with CELL_WEIGHT more for each
cell, may come to WEIGHT_A_WORD for each word of the limit.
"""
UNPACKED_TIMES = 5
"""The multiple of the size limit that a workbook may unpack to."""


@dataclass(frozen=True)
class Limits:
    megabytes: int = 200
    words: int = 5_000_000

    @property
    def bytes(self) -> int:
        return self.megabytes * 10**6

    def check_size(self, name: str, size: int) -> None:
        if size > self.bytes:
            raise InputError(f"{name} is over the limit of {self.megabytes} MB. Split it up.")


DEFAULT_LIMITS = Limits()
