"""The JSON that the API and the pages' scripts send and get."""

from typing import Annotated, Any

from django.conf import settings
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    create_model,
    model_validator,
)

from predictor import (
    CORE_MEASURES,
    LANGUAGES,
    MEASURES,
    NATIVE,
    PREDICTORS,
    READERS,
    TIER_NOTES,
    WORD_FIELDS,
    InputError,
    Options,
)
from predictor.tables import FORMATS, IGNORED, ROLES, SETTINGS, Choices
from webapp import models
from webapp.display.site_model import site_options

_NAMES = TypeAdapter(dict[str, str | list[str]])
_NAMES_ERRORS = {"json_invalid": "is not valid JSON", "dict_type": "must be a JSON object"}


def one_of(*values: str, **more: str) -> WithJsonSchema:
    """A string's description. The library checks it, as it also takes other spellings."""
    return WithJsonSchema({"type": "string", "enum": list(values), **more})


class OptionFields(BaseModel):
    """The choices that become an `Options`, each in a field of the same name."""

    language: Annotated[str | None, one_of(*LANGUAGES, description="Detected if left out")] = None
    predictor: Annotated[
        str | None, one_of(*PREDICTORS, description="The first that the site has, if left out")
    ] = None
    readers: Annotated[str | None, one_of(*READERS, description="Whose reading to predict")] = (
        NATIVE
    )

    def options(self) -> Options:
        return site_options({name: getattr(self, name) for name in OptionFields.model_fields})


class Body(BaseModel):
    """A JSON object with no fields but those declared."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _only_known_fields(cls, body: object) -> object:
        if not isinstance(body, dict):
            raise InputError("The body must be a JSON object.")
        if unknown := body.keys() - cls.model_fields.keys():
            known = ", ".join(cls.model_fields)
            raise InputError(f"Unknown field {min(unknown)[:40]!r}. Use: {known}.")
        return body


class _Text(Body):
    # Described here and checked later, where a text that is too long gets its own status.
    text: str = Field(json_schema_extra={"maxLength": settings.MAX_PASTE_CHARACTERS})


class TextRequest(OptionFields, _Text):
    """A text to score."""


class PasteRequest(TextRequest):
    replaces: str | None = None
    """The address of the paste that this one makes stale."""
    whole: StrictBool | None = None
    """Whether to use large chunks, so that a text which is being typed changes colour at once."""


class WhyRequest(TextRequest):
    word: StrictInt


class Picks(Body):
    round: StrictInt
    picks: list[StrictInt]


def _settings_schema() -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: (
            Annotated[str, one_of("", *values, description=meaning)] if values else str,
            Field("", description=meaning),
        )
        for name, (meaning, values) in SETTINGS.items()
    }
    return create_model("TableSettings", **fields)


class JobRequest(OptionFields, _settings_schema()):  # type: ignore[misc]
    columns: str = Field("", description='JSON, such as {"text": "stimulus"}')
    intended: str = Field("", description='JSON, such as {"noun": ["frequency"]}')

    def choices(self) -> Choices:
        settings = {name: getattr(self, name) for name in SETTINGS}
        columns = self._names("columns", "each role a column name")
        intended = self._names("intended", "each factor a property")
        return Choices(columns, intended=intended, **settings)

    def _names(self, field: str, what: str) -> dict[str, str | list[str]]:
        try:
            return _NAMES.validate_json(getattr(self, field) or "{}")
        except ValidationError as error:
            fault = _NAMES_ERRORS.get(error.errors()[0]["type"])
            usual = f"In {field!r}, give {what} or a list of them."
            raise InputError(f"The field {field!r} {fault}." if fault else usual) from error


class Download(BaseModel):
    format: Annotated[str, one_of(*FORMATS)] = "csv"
    table: str = Field("", description="One of the job's tables, in place of its rows")


def _word_schema() -> type[BaseModel]:
    """A scored word. What a model lacks is null, and every model has the core measures."""
    fields: dict[str, Any] = {"text": (str, ...), "start": (int, ...), "end": (int, ...)}
    fields["language"] = Annotated[str, one_of(*LANGUAGES, description="Its paragraph's")], ...
    optional = [it for name, it in MEASURES.items() if name not in CORE_MEASURES]
    kinds: dict[str, Any] = {
        name: float | None for it in optional for name in (it.name, *it.bounds)
    }
    kinds |= {"length": int, "ipa": str | None, "surprisal": float | None}
    meanings = {name: it.meaning for name, it in MEASURES.items()}
    meanings["surprisal"] = "In bits, where a language model has read the word"
    for name in WORD_FIELDS:
        fields[name] = kinds.get(name, float), Field(description=meanings.get(name))
    return create_model("Word", **fields)


Word = _word_schema()


class Prediction(BaseModel):
    language: Annotated[str, one_of(*LANGUAGES)]
    tier: Annotated[str, one_of(*TIER_NOTES)]
    model: str
    readers: Annotated[str, one_of(*READERS)]
    words: list[Word]  # type: ignore[valid-type]


class Column(BaseModel):
    name: str
    role: Annotated[str, one_of(*ROLES, IGNORED)]


class Decision(BaseModel):
    about: str
    decided: str
    option: str = Field(description="The field that changes it, if there is one")


class Job(BaseModel):
    id: str
    page: str
    state: Annotated[str, one_of(*models.Job.State.values)]
    error: str | None
    waiting: str | None
    predictor: str | None
    readers: Annotated[str, one_of(*READERS)]
    model: str | None
    done_words: int
    total_words: int
    seconds_left: int | None
    expires_at: str
    columns: list[Column]
    reading: list[Decision]
    tables: list[str]


class Error(BaseModel):
    error: str
