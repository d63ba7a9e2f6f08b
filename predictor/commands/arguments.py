"""What the subcommands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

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


def show(title: str, table: "pd.DataFrame") -> None:
    rounded = table.round({name: 1 if name.endswith("_ms") else 3 for name in table.columns})
    print(title, rounded.to_string(index=False, na_rep="-"), "", sep="\n", flush=True)
