"""The one table reader: CSV, TSV, a workbook or plain text, streamed as rows of strings."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from predictor.errors import InputError
from predictor.tables.cells import name_key
from predictor.tables.choices import Choices, Decision, listed, quoted
from predictor.tables.columns.roles import role_of
from predictor.tables.files.decoding import detect_encoding, lines_of
from predictor.tables.files.header import TOP_ROWS
from predictor.tables.files.layout import BadRecordError, Layout, find_layout, top_rows
from predictor.tables.files.plain_text import LINGER_COLUMNS, plain_rows
from predictor.tables.files.sheets import choose_sheet
from predictor.tables.files.sources import Source, copied, file_source
from predictor.tables.files.workbook import Workbook, is_workbook
from predictor.tables.limits import DEFAULT_LIMITS, TOO_LONG, Limits
from predictor.tables.table import Row, Table

_UNCLOSED = (
    "a quotation mark opens a cell but does not close it. Put the whole cell in quotes "
    'and double the marks inside it, as in """Stop,"" she said."'
)


class TableFile(contextlib.ExitStack):
    """An open file, and as much as has been decided about it."""

    def __init__(
        self, name: str, choices: Choices, limits: Limits, names: Iterable[str] = ()
    ) -> None:
        """`names` are expected columns beside the chosen ones, which help to find the header."""
        super().__init__()
        self._name, self._choices, self._limits = name, choices, limits
        chosen = (name for names in choices.columns.values() for name in listed(names))
        self._expected = set(map(name_key, (*names, *chosen)))
        self.sheets: list[str] = []
        self.text: Source | None = None
        """The file's own bytes, or a workbook's sheet as CSV."""
        self._blank: Layout | None = None

    def read(self, file: BinaryIO) -> tuple[Layout, Table]:
        """The file's layout and table. Raises UnclearError if they depend on a question."""
        name, choices = self._name, self._choices
        source = self.enter_context(file_source(file, name, self._limits))
        if is_workbook(next(source(), b"")):
            self.text, self._blank = self._sheet(b"".join(source()))
        else:
            self.text = source
            named = choices.encoding, Decision("Encoding", choices.encoding, "encoding")
            encoding, said = named if choices.encoding else detect_encoding(source, name)
            self._blank = Layout(encoding, decisions=[said])
        lines = partial(lines_of, self.text, name, self._blank.encoding)
        layout = find_layout(lines, name, self._blank, choices, self._is_known)
        return layout, read_table(self.text, name, layout)

    def first_lines(self) -> list[Row]:
        """The first lines that hold something, as far as they can be read."""
        if self.text and self._blank:
            with contextlib.suppress(InputError):
                lines = partial(lines_of, self.text, self._name, self._blank.encoding)
                return top_rows(lines, self._blank)
        return []

    def _is_known(self, cell: str) -> bool:
        return name_key(cell[:200]) in self._expected or bool(role_of(cell))

    def _sheet(self, data: bytes) -> tuple[Source, Layout]:
        book = Workbook(data, self._name, self._limits)
        self.sheets = book.sheets
        if wanted := self._choices.sheet:
            alike = (it for it in book.sheets if it.strip().casefold() == wanted.strip().casefold())
            if not (sheet := next(alike, "")):
                raise InputError(
                    f"{self._name} has no sheet {wanted[:40]!r}. It has {quoted(book.sheets, 20)}."
                )
        else:
            top = partial(book.top_rows, count=TOP_ROWS)
            sheet = choose_sheet(self._name, book.visible or book.sheets, top, self._is_known)
        others = [it for it in book.sheets if it != sheet]
        said = repr(sheet) + (f"; not read: {quoted(others)}" if others else "")
        text = copied(book.as_csv(sheet), f"The text in {self._name}", self._limits)
        blank = Layout("utf-8", sheet=sheet, decisions=[Decision("Sheet", said, "sheet")])
        return self.enter_context(text), blank


@contextlib.contextmanager
def open_table(
    file: Path | BinaryIO,
    choices: Choices | None = None,
    limits: Limits = DEFAULT_LIMITS,
    names: Iterable[str] = (),
) -> Iterator[Table]:
    """The table in a file, or in standard input."""
    name = file.name if isinstance(file, Path) else "stdin"
    with TableFile(name, choices or Choices(), limits, names) as held:
        try:
            opened = held.enter_context(file.open("rb")) if isinstance(file, Path) else file
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from error
        yield held.read(opened)[1]


def read_table(source: Source, name: str, layout: Layout) -> Table:
    """The table in a text whose layout is known."""
    lines = partial(lines_of, source, name, layout.encoding)
    if layout.plain:
        header = LINGER_COLUMNS if layout.plain == "linger" else ["text"]
        return Table(
            name, header, lambda: plain_rows(lines(), name, layout.plain), layout.decisions
        )
    passed_over: Counter[str] = Counter()
    rows = partial(_rows, lines, name, layout, passed_over)
    return Table(name, layout.header, rows, layout.decisions, passed_over)


def _rows(
    lines: Callable[[], Iterator[str]], name: str, layout: Layout, passed_over: Counter[str]
) -> Iterator[Row]:
    records, width = layout.records(lines()), len(layout.header)
    passed_over.clear()
    try:
        # Files that were joined end to end repeat the header.
        header = next(records)[1] if layout.has_header else None
        for line, row in records:
            if not "".join(row).strip() and row != [""]:
                passed_over["empty row"] += 1
            elif width > 1 and row == header:
                passed_over["repeated header"] += 1
            elif len(row) == width:
                yield line, row
            elif "".join(row[width:]).strip():
                quoting = (
                    "" if layout.sheet else f", and quote cells that hold {layout.separator!r}"
                )
                raise InputError(
                    f"{name}, line {line}: there are more cells than the header names. "
                    f"Name every column{quoting}."
                )
            else:
                yield line, row[:width] + [""] * (width - len(row))
    except BadRecordError as error:
        cause = TOO_LONG if error.is_too_long else _UNCLOSED
        raise InputError(f"{name}, line {error.line}: {cause}") from error
