"""Tables of measurements as data frames, for training."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.tables.cells import is_missing, name_key, restored
from predictor.tables.columns.number_format import NumberFormat, decimal_marks
from predictor.tables.files.reading import open_table
from predictor.tables.table import Table


def read_frame(
    path: Path,
    strings: Sequence[str],
    numbers: Sequence[str],
    optional: Sequence[str] = (),
    optional_strings: Sequence[str] = (),
    times: Sequence[str] = (),
) -> pd.DataFrame:
    """The named columns of a file. The optional ones are read if it has them. `times` are in ms."""
    with open_table(path, names=[*strings, *numbers]) as table:
        held = set(map(name_key, table.header))
        strings = [*strings, *(name for name in optional_strings if name_key(name) in held)]
        numbers = [*numbers, *(name for name in optional if name_key(name) in held)]
        return frame_of(table, strings, numbers, dict.fromkeys(times, 1))


def frame_of(
    table: Table, strings: Sequence[str], numbers: Sequence[str], ms: Mapping[str, int]
) -> pd.DataFrame:
    """Some columns, indexed by line. `NA` is a word in a string and unknown in a number.

    `ms` gives the milliseconds in a unit, for each column of reading times.
    """
    names = list(dict.fromkeys([*strings, *numbers]))
    columns = [table.column(name) for name in names]
    rows = {line: [restored(row[n].strip()) for n in columns] for line, row in table.rows()}
    if not rows:
        raise InputError(f"{table.name} has a header but no rows.")
    frame = pd.DataFrame(list(rows.values()), list(rows), names)
    marks = decimal_marks(cell for name in numbers for cell in frame[name].unique())
    for name in dict.fromkeys(numbers):
        cells, read = frame[name], NumberFormat(marks, ms.get(name, 0)).read
        frame[name] = np.array(list(map(read, cells)), float)
        if (bad := frame[name].isna() & ~cells.map(is_missing)).any():
            raise InputError(
                f"{table.name}, line {bad.idxmax()}: {name} is {cells[bad].iloc[0][:30]!r}, which "
                "is not clearly a number. Write it like 1234.5, or leave it empty."
            )
    return frame
