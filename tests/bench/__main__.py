"""`./run bench`: speed and memory through each interface, against the baseline stack."""

import gc
import signal
from argparse import ArgumentParser
from importlib import import_module

from predictor import InputError
from tests.bench.figures import Sizes

PARTS = {
    "python": "library",
    "stages": "library",
    "accuracy": "library",
    "command": "tables",
    "uploads": "tables",
    "paste": "browser",
    "page": "browser",
    "start": "startup",
    "burst": "crowd",
    "neighbours": "neighbours",
    "room": "crowd",
    "workers": "tables",
    "load": "crowd",
}
"""Each is a function of that module of `tests.bench`."""


def main(arguments=None):
    parser = ArgumentParser("./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; or all")
    for name, meaning in (
        ("words", "in the large table"),
        ("repeats", "of each short measurement"),
        ("sockets", "in a room, and under load"),
        ("load_seconds", "that the load lasts"),
    ):
        option, default = f"--{name.replace('_', '-')}", getattr(Sizes, name)
        parser.add_argument(
            option, type=int, default=default, metavar="N", help=f"{meaning} (default: {default})"
        )
    options = parser.parse_args(arguments)
    sizes = Sizes(options.words, options.repeats, options.sockets, options.load_seconds)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part {min(unknown)!r}. Use: {', '.join(PARTS)}.")
    if sizes.words < 1000 or min(sizes.repeats, sizes.sockets // 2, sizes.load_seconds) < 1:
        parser.error("Measure at least 1,000 words, one repeat, two sockets and one second.")
    for name in options.parts or PARTS:
        part = getattr(import_module(f"tests.bench.{PARTS[name]}"), name)
        print(f"\n{name}: {part.__doc__}", flush=True)
        try:
            for figure in part(sizes):
                print(f"  {figure}", flush=True)
        except InputError as error:
            print(f"  Not measured: {error}", flush=True)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As the `dwellmap` command has it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    main()
