"""`dwellmap bench`."""

from argparse import Namespace

from predictor import PREDICTORS
from webapp.commands.options import Commands, add_command, show


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, bench)
    parser.add_argument("--predictor", choices=PREDICTORS, default=PREDICTORS[0])
    parser.add_argument(
        "--words",
        type=int,
        nargs="+",
        default=[100_000, 1_000_000],
        metavar="N",
        help="the sizes of the tables (default: %(default)s)",
    )


def bench(options: Namespace) -> None:
    """Measure speed and memory through each interface."""
    import pandas as pd

    from webapp.bench import measure

    show("One text", pd.DataFrame(measure.single_texts(options.predictor)))
    table = pd.DataFrame(measure.tables(options.predictor, options.words))
    show("Tables", table)
    if len(table) > 1:
        show("Against the first", table[1:] / table.iloc[0])
