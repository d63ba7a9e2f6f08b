"""What a user may say of a table, what was decided for it, and what has to be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from predictor.errors import InputError

ColumnRoles = Mapping[str, str | Sequence[str]]
"""Column names by role."""

Intended = Mapping[str, str | Sequence[str]]
"""What each factor is meant to change: PROPERTIES, each with `@` and a region if need be."""

PROPERTIES = ("length", "frequency", "surprisal", "position")
"""What the conditions of a design are compared in."""
NO_MARK = "none"
SEPARATORS = {"none": "\x1f", "tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
"""The separators of cells, by name. No typed text holds the first, so it gives one column."""


class Setting(NamedTuple):
    meaning: str
    values: Sequence[str] = ()
    """What it may be, if it is not free."""


FILE_SETTINGS = {
    "sheet": Setting("the sheet of a workbook"),
    "header_row": Setting("the line with the columns' names, or 0 if there is none"),
    "encoding": Setting("the text encoding, such as utf-8 or cp1250"),
    "separator": Setting("what parts the cells of a row", tuple(SEPARATORS)),
    "texts": Setting("what the texts of a plain file are", ("lines", "paragraphs")),
}
SETTINGS = FILE_SETTINGS | {
    "units": Setting("the unit of observed times", ("ms", "s")),
    "region_mark": Setting(f"the sign between regions, or {NO_MARK}"),
    "underscores": Setting("what underscores between words are", ("spaces", "text")),
    "critical_region": Setting("the name or number of every item's critical region"),
    "fillers": Setting("the conditions that are fillers, parted by commas"),
}
"""The choices that are one value each. Every interface offers them under these names."""


@dataclass(frozen=True)
class Choices:
    """A user's choices, checked as they are made. What is empty is decided from the table."""

    columns: ColumnRoles = field(default_factory=dict)
    roles: list[str] = field(default_factory=list)
    """A role for every column, in place of `columns`."""
    intended: Intended = field(default_factory=dict)
    sheet: str = ""
    header_row: str = ""
    encoding: str = ""
    separator: str = ""
    texts: str = ""
    units: str = ""
    region_mark: str = ""
    underscores: str = ""
    critical_region: str = ""
    fillers: str = ""

    def __post_init__(self) -> None:
        for name, (_, values) in SETTINGS.items():
            value = getattr(self, name)
            if len(value) > 200 or (value and values and value not in values):
                allowed = f"one of: {', '.join(values)}" if values else "shorter"
                raise InputError(f"The choice of {name.replace('_', ' ')} must be {allowed}.")
        if self.header_row and not (self.header_row.isdecimal() and len(self.header_row) < 8):
            raise InputError("The header row must be a line's number, or 0 for none.")
        if self.region_mark.isspace():
            raise InputError("The region mark must be a sign that can be seen.")
        try:
            "".encode(self.encoding or "utf-8")  # Some codecs, such as zip, are not for text.
        except (LookupError, ValueError) as error:
            raise InputError(f"There is no encoding {self.encoding[:40]!r}.") from error


def listed(values: str | Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values


def comma_parted(values: str | Sequence[str]) -> list[str]:
    return [part.strip() for value in listed(values) for part in value.split(",") if part.strip()]


class Decision(NamedTuple):
    """One thing that was decided for a table, in words for its user."""

    about: str
    decided: str
    option: str = ""
    """The choice that changes it."""


class Question(NamedTuple):
    """Two readings of a table that give different numbers, of which neither is clearly meant."""

    text: str
    option: str
    """The setting that settles it, or `columns.` and a role."""
    answers: Sequence[str] = ()

    def refusal(self, option: str) -> str:
        """The question as an error, with the option as an interface spells it."""
        answers = ": " + " or ".join(map(repr, self.answers[:20])) if self.answers else ""
        return f"{self.text} Settle it with {option}{answers}."


class UnclearError(InputError):
    """A table cannot be read until a question is answered."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        option, _, role = self.question.option.partition(".")
        return self.question.refusal(f"the role `{role}` in `{option}`" if role else f"`{option}`")


def quoted(names: Sequence[str], most: int = 6) -> str:
    """Some of a user's names or cells, as a list in a message."""
    shown = ", ".join(repr(name[:40] + "…" * (len(name) > 40)) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
