"""The files that commands write: whole or not at all, and never over one that is in use."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from predictor.errors import InputError

File = Path | BinaryIO
"""A path, or a standard stream."""


@contextlib.contextmanager
def output(path: Path | None, source: File) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if same_file(path or sys.stdout.buffer, source):
        raise InputError(f"{path or 'Standard output'} is the input. Write to another file.")
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.is_dir() or not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    elif path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as file:
            yield file
    else:
        # Until it is whole it has no name, so not even a killed process leaves it behind.
        with tempfile.TemporaryFile(dir=path.resolve().parent) as draft:
            yield draft
            draft.seek(0)
            _replace(path.resolve(), draft)


def _replace(path: Path, contents: BinaryIO) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        with (new := Path(scratch, "draft")).open("wb") as file:
            shutil.copyfileobj(contents, file)
        if path.exists():  # A private file stays private.
            shutil.copymode(path, new)
        new.replace(path)


def same_file(first: File, second: File) -> bool:
    """Whether the two are one regular file, or would be once it is written."""
    paths = [file.resolve() for file in (first, second) if isinstance(file, Path)]
    if len(paths) == 2 and not any(path.exists() for path in paths):
        # Only an existing file can tell whether its disk minds letter case. Many do not.
        return str(paths[0]).casefold() == str(paths[1]).casefold()
    try:
        found = [f.stat() if isinstance(f, Path) else os.fstat(f.fileno()) for f in (first, second)]
    except OSError:
        return False
    return os.path.samestat(*found) and stat.S_ISREG(found[0].st_mode)
