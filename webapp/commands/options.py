"""What the subcommands share."""

import argparse
import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from predictor import InputError

if TYPE_CHECKING:
    import pandas as pd

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    """A subcommand named after the function, and described by its docstring."""
    parser = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="a folder from `train`, not the shipped models"
    )


def add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, help="write here, not to standard output")


@contextlib.contextmanager
def output(path: Path | None, source: Path) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path} is the input. Write the output to another file.")
    elif path.is_dir() or not path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    elif path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as file:
            yield file
    else:
        with tempfile.TemporaryDirectory(dir=path.resolve().parent) as scratch:
            draft = Path(scratch, "draft")
            with draft.open("wb") as file:
                yield file
            draft.replace(path.resolve())


def show(title: str, table: "pd.DataFrame") -> None:
    rounded = table.round({name: 1 if name.endswith("_ms") else 3 for name in table.columns})
    print(title, rounded.to_string(index=False, na_rep="-"), "", sep="\n", flush=True)
