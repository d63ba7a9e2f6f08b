"""The `dwellmap` command. Each module adds its subcommands, and imports heavy code only to run."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from predictor import DwellmapError
from webapp.commands import bench, models, score, serve


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("dwellmap", description="Shows where readers will dwell.")
    parser.add_argument("--version", action="version", version=version("dwellmap"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (serve, score, models, bench):
        module.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    gc.set_threshold(50_000)  # Scoring makes many small lists and few cycles.
    try:
        options.run(options)
    except BrokenPipeError:  # As after `| head`. Python would fail again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (DwellmapError, OSError) as error:
        print(f"dwellmap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
