"""The forms and query strings that the pages send."""

import re
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError

from predictor import LANGUAGES, NATIVE, READERS, InputError, Options
from predictor.heatmap import DEFAULT_SCALE, SCALES
from webapp.display.site_model import (
    estimated_languages,
    site_options,
    site_predictors,
    site_readers,
)
from webapp.models import printable


class Form(forms.Form):
    """A form that reports its first error as the site does any other bad input."""

    def checked(self) -> dict[str, Any]:
        """The cleaned data. Raises InputError if the form is not valid."""
        if not self.is_valid():
            raise InputError(next(iter(self.errors.values()))[0])
        return self.cleaned_data

    def lenient(self, name: str) -> Any:
        """A field's value, or its initial one if what was sent is missing or bad."""
        self.is_valid()
        return self.cleaned_data.get(name) or self.fields[name].initial


class OptionsForm(Form):
    """The choices that become an `Options`, each in a field of the same name."""

    language = forms.CharField(required=False, widget=forms.Select)
    readers = forms.CharField(required=False, widget=forms.Select)
    predictor = forms.CharField(required=False, widget=forms.Select)

    def __init__(self, data: Any = None, suffix: str = "") -> None:
        """Bind the data. `suffix` follows each field's name, where a page has two of the form."""
        super().__init__(data, auto_id=False)
        self.suffix = suffix

    def add_prefix(self, field_name: str) -> str:
        return field_name + self.suffix

    def option_fields(self) -> list[forms.BoundField]:
        """The fields to draw, with the choices that the site's models have."""
        estimated = estimated_languages()
        self.fields["language"].widget.choices = [
            ("", "Detect"),
            *(
                (code, it.name + " (estimated)" * (code in estimated))
                for code, it in LANGUAGES.items()
            ),
        ]
        self.fields["predictor"].widget.choices = [(p, p.capitalize()) for p in site_predictors()]
        self.fields["readers"].widget.choices = [
            (group, READERS[group].capitalize() + f" ({', '.join(codes)})" * (group != NATIVE))
            for group, codes in site_readers().items()
        ]
        return [self[name] for name in OptionsForm.base_fields]

    def clean(self) -> dict[str, Any]:
        chosen = {name: self.cleaned_data.get(name) for name in OptionsForm.base_fields}
        try:
            options = site_options(chosen)
        except InputError as error:
            raise ValidationError(str(error)) from error
        return self.cleaned_data | {"options": options}


class TypedText(forms.CharField):
    """A text as its box holds it. Browsers send each of its line breaks as CR LF."""

    def to_python(self, value: Any) -> str:
        return re.sub("\r\n?", "\n", printable(value or ""))

    def prepare_value(self, value: Any) -> str:
        return self.to_python(value)


class TextForm(OptionsForm):
    """A text, and how to score it."""

    text = TypedText(required=False)

    @classmethod
    def filled(cls, text: str, suffix: str = "", **options: Any) -> Self:
        """The form as if it had been sent with these values."""
        return cls({name + suffix: v for name, v in {"text": text, **options}.items()}, suffix)

    def request(self) -> tuple[str, Options]:
        cleaned = self.checked()
        return cleaned["text"], cleaned["options"]


class ScaleForm(Form):
    measure = forms.ChoiceField(choices=[(key, key) for key in SCALES], initial=DEFAULT_SCALE)


class UploadForm(Form):
    file = forms.FileField(
        allow_empty_file=True, error_messages={"required": "Choose a file first."}
    )


class ResumeForm(Form):
    """The number of the last chunk that a client has."""

    after = forms.IntegerField(min_value=0, max_value=10**8, initial=0)


class JoinForm(Form):
    code = forms.CharField(initial="")

    def clean_code(self) -> str:
        """A room's code as people type it: in any case, with spaces or hyphens."""
        return re.sub("[^A-Za-z0-9]", "", self.cleaned_data["code"][:40]).upper()


class SteerForm(Form):
    action = forms.ChoiceField(
        choices=[(name, name) for name in ("reveal", "hide", "text", "close")],
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), "The action must be reveal, hide, text or close."
        ),
    )
