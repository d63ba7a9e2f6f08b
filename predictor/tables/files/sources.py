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

from predictor.tables.limits import Limits

Source = Callable[[], Iterator[bytes]]
"""A function that gives a file's bytes from the start, in blocks that are not empty."""

BLOCK_BYTES = 2**16


@contextlib.contextmanager
def file_source(file: BinaryIO, name: str, limits: Limits) -> Iterator[Source]:
    """The bytes of an open file or pipe."""
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        limits.check_size(name, file.seek(0, os.SEEK_END))
        yield partial(_blocks, file)
    else:
        with copied(iter(partial(file.read, BLOCK_BYTES), b""), name, limits) as source:
            yield source


@contextlib.contextmanager
def copied(blocks: Iterable[bytes], name: str, limits: Limits) -> Iterator[Source]:
    """The blocks, held in a temporary file."""
    with tempfile.TemporaryFile() as file:
        size = 0
        for block in blocks:
            size += file.write(block)
            limits.check_size(name, size)
        yield partial(_blocks, file)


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
