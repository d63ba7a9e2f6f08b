"""A table's bytes, readable again and again without any named copy on disk.

A temporary file here has no name, so the system removes it however the process ends.
"""

import contextlib
import io
import os
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

from predictor.tables.limits import DEFAULT_LIMITS, Limits

Source = Callable[[], Iterator[bytes]]
"""A function that gives a file's bytes from the start, in blocks that are not empty."""

BLOCK_BYTES = 2**16


@contextlib.contextmanager
def text_source(
    file: BinaryIO, name: str, sheet: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Source]:
    """The text in an open file or pipe: its own bytes, or a workbook's sheet as CSV."""
    with contextlib.ExitStack() as stack:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            file = stack.enter_context(
                _copied(iter(partial(file.read, BLOCK_BYTES), b""), name, limits)
            )
        limits.check_size(name, file.seek(0, os.SEEK_END))
        if next(_blocks(file), b"").startswith(b"PK\x03\x04"):
            from predictor.tables.workbook import sheet_as_csv

            text = sheet_as_csv(file, name, sheet, limits)
            file = stack.enter_context(_copied(text, f"The text in {name}", limits))
        yield partial(_blocks, file)


@contextlib.contextmanager
def _copied(blocks: Iterable[bytes], name: str, limits: Limits) -> Iterator[BinaryIO]:
    """A temporary file that holds the blocks."""
    with tempfile.TemporaryFile() as file:
        size = 0
        for block in blocks:
            size += file.write(block)
            limits.check_size(name, size)
        yield file


def open_source(source: Source) -> BinaryIO:
    return io.BufferedReader(_Stream(source()), BLOCK_BYTES)


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """A file's blocks. Each reading keeps its own place, so several can share the file."""
    place = 0
    while True:
        file.seek(place)
        if not (block := file.read(BLOCK_BYTES)):
            return
        place += len(block)
        yield block


class _Stream(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
