"""What each column of a table is for: guessed from its name, or chosen by the user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from predictor.errors import InputError
from predictor.tables.cells import name_key
from predictor.tables.table import Table


@dataclass(frozen=True)
class Role:
    meaning: str
    names: str
    """The usual column names, as a pattern over `name_key`."""
    several: bool = False
    """Whether more than one column may have the role."""


ROLES = {
    "word": Role("one word", "word|words|token|ialabel|wordform|wort|woord|palabra|mot"),
    "text": Role(
        "a text, or one region of it",
        r"text|texts|sentence|sentences|stimulus|stimuli|stim|passage|paragraph|satz|"
        r"(sentence|stimulus|region|item)text|(region|reg|r)\d+",
        several=True,
    ),
    "item": Role(
        "which text or item",
        "(text|item|stimulus|stim|passage|paragraph|story|doc|document|speech)"
        "(id|no|nr|num|number)|item|story|set",
        several=True,
    ),
    "sentence": Role("which sentence", "(sentence|sent)(id|no|nr|num|number)"),
    "position": Role(
        "the word's place in its text",
        "(word|token)(id|no|nr|num|number|index|pos|position)|iaid|position|zone",
    ),
    "condition": Role("a condition or factor", r"(condition|cond|factor)[a-z\d]?", several=True),
    "region": Role("which region", "(region|roi)(id|no|nr|num|number|name|label)?"),
    "participant": Role(
        "who read, or which trial",
        "(participant|subject|subj|reader|trial)(id|no|nr|num|number|index|label)?|"
        "recordingsessionlabel|pp|ppnr",
        several=True,
    ),
    "language": Role("the language", "language|lang|languagecode|locale"),
    "observed": Role(
        "observed total reading time",
        "(observed)?(trt|trtavg|tft|rt|totaltime|totalreadingtime|readingtime|dwelltime)(ms)?|"
        "iadwelltime|observed|observedms|wordtotalfixdur",
    ),
}
IGNORED = "none"
"""The role of a column that only passes through."""

_PATTERNS = {name: regex.compile(role.names) for name, role in ROLES.items()}
_NUMBERED_REGION = regex.compile(r"\D+\d+")

ColumnRoles = Mapping[str, str | Sequence[str]]
"""Column names by role, or by IGNORED."""


def role_of(column_name: str) -> str | None:
    key = name_key(column_name[:60])
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(key)), None)


def names_text(column_name: str) -> bool:
    return role_of(column_name) in ("word", "text")


def chosen_names(choices: ColumnRoles) -> list[str]:
    return [name for names in choices.values() for name in _listed(names)]


def guess_roles(table: Table, choices: ColumnRoles | None = None) -> list[str]:
    """A role for each column. A role that the user gave to any column is guessed for no other."""
    choices = choices or {}
    if unknown := set(choices) - {*ROLES, IGNORED}:
        raise InputError(f"There is no role {min(unknown)!r}. Use: {', '.join(ROLES)}, {IGNORED}.")
    chosen = {
        table.column(name): role for role, names in choices.items() for name in _listed(names)
    }
    taken = set(chosen.values()) | ({"word"} if "text" in chosen.values() else set())
    guesses = (role_of(name) for name in table.header)
    roles = [
        chosen.get(n) or (guess if guess and guess not in taken else IGNORED)
        for n, guess in enumerate(guesses)
    ]
    if "word" in roles:
        # Beside a word, a whole sentence or its number says which text the word is in.
        roles = ["item" if r == "text" and n not in chosen else r for n, r in enumerate(roles)]
    elif "text" not in taken:
        texts = [n for n, role in enumerate(roles) if role == "text"]
        regions = [n for n in texts if _NUMBERED_REGION.fullmatch(name_key(table.header[n]))]
        if len(texts) > 1 and texts != regions:
            # Two whole texts in a row are not regions of one. Leave the choice to the user.
            roles = [IGNORED if role == "text" else role for role in roles]
    observed = [n for n, role in enumerate(roles) if role == "observed" and n not in chosen]
    return [IGNORED if n in observed[1:] else role for n, role in enumerate(roles)]


def check_roles(table: Table, roles: Sequence[str]) -> None:
    if len(roles) != len(table.header) or not set(roles) <= {*ROLES, IGNORED}:
        raise InputError("Give each column one of the roles on offer.")
    if ("word" in roles) == ("text" in roles):
        raise InputError(
            f"It is not clear what to score in {table.name}. Name one column `word` (a row for "
            f"each word) or `text` (a row for each text), or give it that role. {table.listing()}"
        )
    for name, role in ROLES.items():
        titles = [title for title, its in zip(table.header, roles, strict=True) if its == name]
        if len(titles) > 1 and not role.several:
            raise InputError(
                f"In {table.name}, {' and '.join(map(repr, titles))} could each be the {name} "
                "column. Choose one."
            )


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
