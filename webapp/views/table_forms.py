"""The forms of an upload's preview: how its file is read, and what its columns are."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from predictor.tables import (
    COLUMN_FACTOR,
    ENCODINGS,
    FILE_SETTINGS,
    PROPERTIES,
    SETTINGS,
    Choices,
)
from webapp.jobs.parser_process import Parse
from webapp.models import printable
from webapp.views.forms import OptionsForm

LABELS = {
    "sheet": "Sheet",
    "header_row": "Header row",
    "encoding": "Encoding",
    "separator": "Separator",
    "texts": "Plain text",
    "units": "Observed times in",
    "region_mark": "Region mark",
    "underscores": "Underscores are",
    "critical_region": "Critical region",
    "fillers": "Filler conditions",
}
TABLE_SETTINGS = [name for name in SETTINGS if name not in FILE_SETTINGS]


def settings_in(data: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: printable(data.get(name, "")) for name in names}


def file_choices(data: QueryDict) -> Choices:
    """The file's settings in a request. A header row does not carry over to another sheet."""
    chosen = settings_in(data, list(FILE_SETTINGS))
    if data.get("shown_sheet", chosen["sheet"]) != chosen["sheet"]:
        chosen["header_row"] = ""
    return Choices(**chosen)


def file_fields(parse: Parse, chosen: Choices) -> list[dict[str, Any]]:
    """The selects for the settings that apply to a file."""
    options: dict[str, list[tuple[str, str]]] = {}
    if len(parse.sheets) > 1:
        options["sheet"] = [(name, name) for name in parse.sheets]
    if parse.lines:
        lines = [(str(line), f"{line}: {start}") for line, start in parse.lines]
        options["header_row"] = [("0", "None"), *lines]
    if not parse.sheets:
        encodings = dict.fromkeys([*ENCODINGS[1:], chosen.encoding or "utf-8"])
        options["encoding"] = [(name, name) for name in encodings]
        options["separator"] = [(name, name.capitalize()) for name in SETTINGS["separator"].values]
        if not parse.preview or len(parse.preview[0]) == 1 or (parse.layout and parse.layout.plain):
            options["texts"] = [("lines", "A text a line"), ("paragraphs", "A text a paragraph")]
    return [
        {
            "name": name,
            "label": LABELS[name],
            "options": its,
            "value": getattr(chosen, name),
            "is_asked": parse.question and parse.question.option == name,
        }
        for name, its in options.items()
    ]


class ColumnsForm(OptionsForm):
    """A role for each column, what each factor is meant to change, and how to score the table."""

    role = forms.Field(required=False, widget=forms.SelectMultiple)
    intended = forms.Field(required=False, widget=forms.SelectMultiple)
    """A column's number, a colon and a property, for each box that is ticked."""

    @classmethod
    def filled(cls, parse: Parse, choices: Choices, options: Mapping[str, Any]) -> "ColumnsForm":
        """The form as if it had been sent with a parse's reading."""
        data: dict[str, Any] = {**options, **settings_in(vars(choices), TABLE_SETTINGS)}
        data |= {"role": parse.reading.roles if parse.reading else [], "intended": []}
        for number, factor in _factors(parse, data["role"]).items():
            for change in parse.reading.intended.get(factor, ()) if parse.reading else ():
                name, _, data[f"within_{number}"] = change.partition("@")
                data["intended"].append(f"{number}:{name}")
        return cls(data)

    def choices(self, parse: Parse, of_file: Choices) -> Choices:
        sent, intended = self.checked(), dict[str, list[str]]()
        for number, factor in _factors(parse, sent["role"]).items():
            within = printable(self.data.get(f"within_{number}", "")).strip()[:100]
            for name in PROPERTIES:
                if f"{number}:{name}" in sent["intended"]:
                    intended.setdefault(factor, []).append(f"{name}@{within}".rstrip("@"))
        settings = settings_in(vars(of_file), list(FILE_SETTINGS))
        settings |= settings_in(self.data, TABLE_SETTINGS)
        return Choices(roles=sent["role"], intended=intended, **settings)

    def columns(self, parse: Parse) -> list[dict[str, Any]]:
        roles, ticked = self["role"].value() or [], set(self["intended"].value() or ())
        return [
            {
                "name": name,
                "role": roles[number] if number < len(roles) else "",
                "changes": [(it, f"{number}:{it}" in ticked) for it in PROPERTIES],
                "within": self.data.get(f"within_{number}", ""),
            }
            for number, name in enumerate(parse.preview[0] if parse.preview else ())
        ]

    def setting_fields(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "label": LABELS[name],
                "options": [(value, value) for value in SETTINGS[name].values],
                "value": self.data.get(name, ""),
            }
            for name in TABLE_SETTINGS
        ]


def _factors(parse: Parse, roles: Sequence[str]) -> dict[int, str]:
    """The factor that each column stands for, by the column's number."""
    return (
        {
            number: name if role == "condition" else COLUMN_FACTOR
            for number, (name, role) in enumerate(zip(*parse.preview[:1], roles, strict=False))
            if role in ("condition", "condition_text")
        }
        if parse.preview
        else {}
    )
