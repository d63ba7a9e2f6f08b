"""The `dwellmap` command. Each module adds its subcommands, and imports heavy code only to run."""

import argparse
import contextlib
import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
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
        with _stopping_like_ctrl_c():
            options.run(options)
    except BrokenPipeError:  # As after `| head`. Python would fail again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (DwellmapError, OSError) as error:
        print(f"dwellmap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        return 128 + int(next(iter(interrupt.args), signal.SIGINT))
    return 0


@contextlib.contextmanager
def _stopping_like_ctrl_c() -> Iterator[None]:
    """SIGTERM and a closed terminal unwind the command, so that it removes its drafts."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    taken = [n for n in numbers if signal.getsignal(n) == signal.SIG_DFL]  # Not under `nohup`.
    for number in taken:
        signal.signal(number, _interrupt)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)
