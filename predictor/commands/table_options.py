"""The options that say how a table is read, and how a command tells what it decided."""

import argparse
import sys
from collections.abc import Iterable

from predictor.tables.choices import PROPERTIES, SETTINGS, Decision
from predictor.tables.columns.roles import IGNORED


def option_for(name: str) -> str:
    """The command's spelling of a setting, or of `columns.` and a role."""
    name, _, role = name.partition(".")
    if name == "columns":
        name = f"{'ignore' if role == IGNORED else role or 'ROLE'}-column"
    return "--" + name.replace("_", "-")


def add_settings(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    group = parser.add_argument_group("reading the table", "Without these, its content decides.")
    for name in names:
        meaning, values = SETTINGS[name]
        group.add_argument(
            option_for(name),
            default="",
            help=meaning,
            metavar=f"{{{','.join(values)}}}" if values else name.split("_")[-1].upper(),
        )


def intention(given: str) -> tuple[str, str]:
    factor, _, changes = given.rpartition("=")
    if not factor:
        raise argparse.ArgumentTypeError(f"write FACTOR=, and any of {','.join(PROPERTIES)}")
    return factor, changes


def tell(decisions: Iterable[Decision]) -> None:
    for about, decided, option in decisions:
        print(f"{about}: {decided}" + f" [{option_for(option)}]" * bool(option), file=sys.stderr)
