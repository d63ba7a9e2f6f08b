"""Parses the command line, runs a subcommand, and turns how it ends into an exit status."""

import argparse
import contextlib
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence

from predictor.commands import modelling, score
from predictor.commands.arguments import Commands
from predictor.commands.table_options import option_for
from predictor.errors import DwellmapError
from predictor.release import __version__
from predictor.tables.choices import UnclearError


def run_command(arguments: Sequence[str] | None, add_own: Callable[[Commands], None]) -> int:
    """Run one of the library's subcommands, or of those that `add_own` adds."""
    parser = argparse.ArgumentParser("dwellmap", description="Shows where readers will dwell.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add_commands in (add_own, score.add_commands, modelling.add_commands):
        add_commands(commands)
    given = parser.parse_args(arguments)
    gc.set_threshold(50_000)  # Scoring makes many small lists and few cycles.
    try:
        with _stopping_like_ctrl_c():
            given.run(given)
    except BrokenPipeError:  # As after `| head`. Python would fail again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except UnclearError as error:
        refusal = error.question.refusal(option_for(error.question.option))
        print(f"dwellmap: {refusal}", file=sys.stderr)
        return 1
    except (DwellmapError, OSError) as error:
        print(f"dwellmap: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        return 128 + int(next(iter(interrupt.args), signal.SIGINT))
    return 0


@contextlib.contextmanager
def _stopping_like_ctrl_c() -> Iterator[None]:
    """A context in which SIGTERM and a closed terminal act like Ctrl-C.

    The command then unwinds, and removes its drafts.
    """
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
