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
from predictor.tables import FORMATS, IGNORED, ROLES, ColumnRoles
from webapp import models
from webapp.display.site_model import site_options

_ROLES = TypeAdapter(dict[str, str | list[str]])
_ROLES_ERRORS = {
    "json_invalid": "The field 'columns' is not valid JSON.",
    "dict_type": "The field 'columns' must be a JSON object.",
}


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


class JobRequest(OptionFields):
    sheet: str = ""
    columns: str = Field("", description='JSON, such as {"text": "stimulus"}')

    def roles(self) -> ColumnRoles:
        try:
            return _ROLES.validate_json(self.columns or "{}")
        except ValidationError as error:
            usual = "In 'columns', give each role a column name or a list of them."
            raise InputError(_ROLES_ERRORS.get(error.errors()[0]["type"], usual)) from error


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
    tables: list[str]


class Error(BaseModel):
    error: str
