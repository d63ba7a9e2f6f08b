"""Decides once for a whole table what its columns are, from their content and their names."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from predictor.errors import InputError
from predictor.tables.cells import name_key
from predictor.tables.choices import (
    PROPERTIES,
    Choices,
    Decision,
    Question,
    UnclearError,
    comma_parted,
    quoted,
)
from predictor.tables.columns.design_columns import filler_levels, find_design, find_filler_column
from predictor.tables.columns.draft import Draft, titles
from predictor.tables.columns.marks import Marks, find_marks
from predictor.tables.columns.number_format import NumberFormat
from predictor.tables.columns.observed_columns import find_observed
from predictor.tables.columns.roles import IGNORED, ROLES
from predictor.tables.columns.sample import word_count
from predictor.tables.columns.target_columns import fills_gaps, find_targets
from predictor.tables.columns.text_columns import REGIONS, TEXTS, WORDS, find_text
from predictor.tables.columns.trial_columns import find_trials
from predictor.tables.table import Table

COLUMN_FACTOR = "condition"
"""The name of the factor whose levels are the columns of a table with one for each condition."""


@dataclass(frozen=True)
class Reading:
    """All that it takes to find a table's texts, so that a stored table is always read alike."""

    roles: list[str]
    shape: str = TEXTS
    order: int | None = None
    """The column whose numbers order the rows of a text. Without one, the file's order holds."""
    marks: Marks = field(default_factory=Marks)
    has_areas: bool = False
    """Whether a table's `word` cells are mostly regions of several words."""
    filled_down: list[int] = field(default_factory=list)
    """The columns in which an empty cell continues the one above it."""
    observed: dict[str, NumberFormat] = field(default_factory=dict)
    """The observed roles that are compared with predictions."""
    observed_on_target: bool = False
    """Whether a text's row has the measures of its critical words, and not of all."""
    has_gaps: bool = False
    """Whether the texts are frames, with a gap for the critical word."""
    first_word: int = 1
    """The number that a `target_position` column gives a text's first word."""
    critical_region: str = ""
    fillers: list[str] = field(default_factory=list)
    """Labels that mark a filler."""
    usual_fillers: bool = True
    """Whether the usual labels do too, and an empty condition."""
    intended: dict[str, list[str]] = field(default_factory=dict)
    """What each factor is meant to change, by its column's name."""
    decisions: list[Decision] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def settled(self) -> "Reading":
        """The reading. Raises UnclearError if it has an open question."""
        if self.questions:
            raise UnclearError(self.questions[0])
        return self


def understand(table: Table, choices: Choices | None = None) -> Reading:
    """The reading of a table, with the questions that it leaves open."""
    draft = Draft(table, choices := choices or Choices())
    if not (draft.columns and draft.columns[0].cells):
        raise InputError(f"{table.name} has a header but no rows.")
    shape = find_text(draft)
    marks = find_marks(draft, shape)
    first_word = find_targets(draft, shape, marks)
    observed, on_target = find_observed(draft, shape)
    _promote_factors(draft)
    filled_down, fillers = [], [label.casefold() for label in comma_parted(choices.fillers)]
    if draft.having("word", "text", "condition_text"):
        find_filler_column(draft)
        if shape == TEXTS:
            filled_down = find_design(draft)
            fillers += filler_levels(draft)
        else:
            filled_down = find_trials(draft)
    if filled_down:
        draft.say(
            "Filled down", f"an empty cell of {titles(filled_down)} continues the one above it"
        )
    has_gaps = shape == TEXTS and fills_gaps(draft)
    _check_roles(draft)
    intended = {} if draft.questions else _intended(draft)
    order = draft.having("position") if shape == WORDS else []
    if shape == REGIONS:
        order = [it for it in draft.having("region") if it.share(str.isdecimal) == 1]
    words = draft.having("word")
    has_areas = bool(words) and words[0].share(lambda it: " " in marks.spaced(it)) >= 0.2
    return Reading(
        roles=draft.roles,
        shape=shape,
        order=order[0].number if order else None,
        marks=marks,
        has_areas=has_areas,
        filled_down=[column.number for column in filled_down],
        observed=observed,
        observed_on_target=on_target,
        first_word=first_word,
        critical_region=choices.critical_region.strip(),
        fillers=fillers,
        usual_fillers=not choices.fillers,
        has_gaps=has_gaps,
        intended=intended,
        decisions=[*_said(draft, shape, has_areas, intended), *draft.decisions],
        questions=draft.questions,
    )


def _promote_factors(draft: Draft) -> None:
    """A column that is meant to change something is a factor."""
    factors = set(map(name_key, draft.choices.intended))
    for column in draft.guessed(IGNORED):
        if column.key in factors:
            draft.reinterpret(column, "condition")


def _check_roles(draft: Draft) -> None:
    name = draft.table.name
    read = [role for role in ("word", "text", "condition_text") if draft.having(role)]
    mistaken = [it for it in draft.having("sentence", "item") if it.is_prose]
    if not read and mistaken:
        role = ROLES[draft.roles[mistaken[0].number]]
        text = (
            f"{titles(mistaken[:1])} holds sentences, but has the role {role.label}, which only "
            f"says {role.meaning} a row is in. Sentences to score have the role Text."
        )
        draft.ask(text, "columns.text", [mistaken[0].title])
    elif len(read) > 1:
        text = f"{titles(draft.having(*read))} cannot all be what is read, in these roles."
        draft.ask(text, f"columns.{IGNORED}")
    elif not read and not draft.questions:
        text = (
            f"It is not clear what to score in {name}, as no column has the role of a text or a "
            f"word. {draft.table.listing()}"
        )
        draft.ask(text, "columns.text")
    for key, role in ROLES.items():
        if len(columns := draft.having(key)) > 1 and not role.several:
            names = [column.title for column in columns]
            text = f"In {name}, {quoted(names)} could each be the {role.label.lower()} column."
            draft.ask(text, f"columns.{key}", names)


def _intended(draft: Draft) -> dict[str, list[str]]:
    factors = [column.title for column in draft.having("condition")]
    factors += [COLUMN_FACTOR] * bool(draft.having("condition_text"))
    by_key = {name_key(title): title for title in factors}
    intended = {}
    for name, changes in draft.choices.intended.items():
        if name_key(name) not in by_key:
            known = f"Its factors are: {quoted(factors)}." if factors else "It has none."
            raise InputError(f"{draft.table.name} has no factor {name[:40]!r}. {known}")
        intended[by_key[name_key(name)]] = listed = [it.casefold() for it in comma_parted(changes)]
        if unknown := {it.partition("@")[0] for it in listed} - {*PROPERTIES}:
            raise InputError(
                f"A factor cannot be meant to change {min(unknown)[:40]!r}. "
                f"Use any of: {', '.join(PROPERTIES)}."
            )
    return intended


def _said(
    draft: Draft, shape: str, has_areas: bool, intended: dict[str, list[str]]
) -> Iterator[Decision]:
    rows = {
        TEXTS: "an item in all its conditions" if draft.having("condition_text") else "a text",
        REGIONS: "a region of a text",
        WORDS: "an interest area, whose words are summed" if has_areas else "a word of a text",
    }
    yield Decision("Each row", rows[shape], "columns")
    roles = [
        f"{key} = {titles(columns)}"
        for key, role in ROLES.items()
        if (columns := draft.having(key)) and not role.measure
    ]
    yield Decision("Columns", "; ".join(roles) or "no roles", "columns")
    unread = [it for it in draft.having(IGNORED) if it.filled and word_count(it.filled[0]) > 1]
    if unread := [it for it in unread if it.has_sentences and shape == TEXTS]:
        yield Decision("Not scored", f"the sentences in {titles(unread)}", "columns")
    if changes := [f"{name!r} changes {', '.join(its)}" for name, its in intended.items() if its]:
        yield Decision("Intended", "; ".join(changes), "intended")
