"""What the file writers share: rows in batches, their cells as text, and a file that drains."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import orjson

from predictor.tables.table import ColumnTypes

Rows = Iterable[Sequence[Any]]

_BATCH_CELLS = 10_000


def batches(
    columns: ColumnTypes, rows: Rows, cells: int = _BATCH_CELLS
) -> Iterator[list[Sequence[Any]]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, max(cells // len(columns), 1))), [])


def by_column(
    columns: ColumnTypes,
    batch: Rows,
    text: Callable[[str], str],
    number: Callable[[str], str] = str,
) -> Iterator[tuple[str, ...]]:
    """The rows with each string put through `text`, and each number's digits through `number`.

    None is empty. It goes a column at a time, as Python's own printing of floats would be most of
    the writing.
    """

    def written(kind: type, cells: Sequence[Any]) -> Iterator[str]:
        if kind is str:
            return map({cell: text(cell or "") for cell in set(cells)}.__getitem__, cells)
        numbers = orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY)
        return map(number, numbers[1:-1].decode().replace("null", "").split(","))

    return zip(*map(written, columns.values(), zip(*batch, strict=True)), strict=True)


class Sink(io.RawIOBase):
    """A file that holds what is written only until it is taken."""

    def __init__(self) -> None:
        self._held = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def take(self) -> bytes:
        taken, self._held = bytes(self._held), bytearray()
        return taken
