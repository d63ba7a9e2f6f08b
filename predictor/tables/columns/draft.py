"""A reading of a table while it is being worked out."""

from collections.abc import Iterable, Sequence

from predictor.errors import InputError
from predictor.tables.choices import Choices, Decision, Question, listed, quoted
from predictor.tables.columns.roles import IGNORED, ROLES, role_of
from predictor.tables.columns.sample import Column, columns_of, sample_rows
from predictor.tables.table import Table


class Draft:
    """The columns with their roles so far, which start from the choices and the usual names."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices = table, choices
        self.columns = columns_of(sample_rows(table), table.header)
        self.decisions: list[Decision] = []
        self.questions: list[Question] = []
        self._chosen = _chosen(table, choices)
        self._taken = set(ROLES if choices.roles else self._chosen.values())
        self.roles = [self._chosen.get(n, IGNORED) for n in range(len(table.header))]
        for column in self.columns:
            self.guess(column, role_of(column.title) or IGNORED)

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if self.roles[column.number] in roles]

    def guessed(self, *roles: str) -> list[Column]:
        """The columns that have one of these roles, and not from the user."""
        return [column for column in self.having(*roles) if column.number not in self._chosen]

    def is_open(self, role: str) -> bool:
        """Whether a role may be guessed. One that the user gave to any column may not."""
        return role == IGNORED or role not in self._taken

    def guess(self, column: Column, role: str) -> None:
        """Give a column a role, unless the user has decided otherwise."""
        if column.number not in self._chosen:
            self.roles[column.number] = role if self.is_open(role) else IGNORED

    def reinterpret(self, column: Column, role: str) -> None:
        """Give a column the role that its present one amounts to in this kind of table."""
        self.roles[column.number] = role

    def say(self, about: str, decided: str, option: str = "") -> None:
        self.decisions.append(Decision(about, decided, option))

    def ask(self, text: str, option: str, answers: Sequence[str] = ()) -> None:
        self.questions.append(Question(text, option, answers))


def titles(columns: Iterable[Column]) -> str:
    return quoted([column.title for column in columns])


def _chosen(table: Table, choices: Choices) -> dict[int, str]:
    if unknown := {*choices.columns, *choices.roles} - {*ROLES, IGNORED}:
        allowed = ", ".join([*ROLES, IGNORED])
        raise InputError(f"There is no role {min(unknown)[:40]!r}. Use: {allowed}.")
    if choices.roles:
        if len(choices.roles) != len(table.header):
            raise InputError("Give each column one of the roles on offer.")
        return dict(enumerate(choices.roles))
    return {
        table.column(name): role
        for role, names in choices.columns.items()
        for name in listed(names)
    }
