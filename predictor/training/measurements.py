"""Tables of measurements as data frames, for training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.tables.cells import is_missing, may_be_thousands, name_key, parse_number, restored
from predictor.tables.reading import open_table


def read_frame(
    path: Path,
    strings: Sequence[str],
    numbers: Sequence[str],
    optional: Sequence[str] = (),
    optional_strings: Sequence[str] = (),
) -> pd.DataFrame:
    """The named columns, indexed by line. `NA` is a word in a string and unknown in a number.

    The optional columns, of numbers and of strings, are read if the table has them.
    """
    names = list(dict.fromkeys([*strings, *numbers]))
    with open_table(path, names) as table:
        held = set(map(name_key, table.header))
        names += [name for name in (*optional, *optional_strings) if name_key(name) in held]
        numbers = [name for name in (*numbers, *optional) if name in names]
        columns = [table.column(name) for name in names]
        rows = {line: [restored(row[n].strip()) for n in columns] for line, row in table.rows()}
    if not rows:
        raise InputError(f"{path.name} has a header but no rows.")
    frame = pd.DataFrame(list(rows.values()), list(rows), names)
    for name in numbers:
        cells = frame[name]
        frame[name] = np.array([parse_number(cell) for cell in cells], float)
        bad = frame[name].isna() & ~cells.map(is_missing)
        commas = cells[cells.str.contains(",", regex=False)]
        if all(map(may_be_thousands, commas)):  # No other cell shows what the comma means.
            bad[commas.index] = True
        if bad.any():
            raise InputError(
                f"{path.name}, line {bad.idxmax()}: {name} is {cells[bad].iloc[0][:30]!r}, which "
                "is not clearly a number. Write it like 1234.5, or leave it empty."
            )
    return frame
