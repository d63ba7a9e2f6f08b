"""The OpenAPI description, built from the same tables as the API itself."""

from importlib.metadata import version
from typing import Any, get_type_hints

from django.conf import settings

from predictor import LANGUAGES, PREDICTORS, ScoredWord
from predictor.languages import TIER_NOTES
from predictor.tables.roles import IGNORED, ROLES
from predictor.tables.writing import FORMATS
from webapp.models import Job

Schema = dict[str, Any]

_STRING: Schema = {"type": "string"}
_TYPES: dict[object, Schema] = {
    str: _STRING,
    int: {"type": "integer"},
    float: {"type": "number"},
    str | None: {"type": ["string", "null"]},
    int | None: {"type": ["integer", "null"]},
}
_ERRORS = {
    400: "The input cannot be used; the message says why",
    404: "There is no such job, or it has been deleted",
    409: "The job is not done",
    413: "The input is over the size limit",
    429: "The client has had its share; see Retry-After",
    503: "The site is full, or the predictor cannot answer now; see Retry-After",
}


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _json(description: str, name: str) -> Schema:
    schema = {"$ref": f"#/components/schemas/{name}"}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _operation(summary: str, status: int, answer: Schema, *errors: int, **rest: Any) -> Schema:
    failures = {str(code): _json(_ERRORS[code], "Error") for code in (*errors, 429, 503)}
    return {"summary": summary, "responses": {str(status): answer, **failures}, **rest}


def _body(media_type: str, schema: Schema) -> Schema:
    return {"required": True, "content": {media_type: {"schema": schema}}}


def _schemas() -> Schema:
    word = _object({name: _TYPES[kind] for name, kind in get_type_hints(ScoredWord).items()})
    maybe = _TYPES[str | None]
    return {
        "Error": _object({"error": _STRING}),
        "Prediction": _object(
            {
                "language": {"enum": list(LANGUAGES)},
                "tier": {"enum": list(TIER_NOTES)},
                "model": _STRING,
                "words": _list(word),
            }
        ),
        "Job": _object(
            {
                **dict.fromkeys(("id", "page", "expires_at"), _STRING),
                "state": {"enum": Job.State.values},
                **dict.fromkeys(("error", "waiting", "predictor", "model"), maybe),
                **dict.fromkeys(("done_words", "total_words"), _TYPES[int]),
                "seconds_left": _TYPES[int | None],
                "columns": _list(_object({"name": _STRING, "role": {"enum": [*ROLES, IGNORED]}})),
                "tables": _list(_STRING),
            }
        ),
    }


def openapi() -> Schema:
    options = {
        "language": {"enum": list(LANGUAGES), "description": "Detected if left out"},
        "predictor": {"enum": list(PREDICTORS), "default": PREDICTORS[0]},
    }
    text = {"type": "string", "maxLength": settings.MAX_PASTE_CHARACTERS}
    upload = _object(
        {"file": {"type": "string", "format": "binary"}},
        {
            **options,
            "sheet": _STRING,
            "columns": {"type": "string", "description": 'JSON, such as {"text": "stimulus"}'},
        },
    )
    job = _json("The job", "Job")
    job_id = [{"name": "id", "in": "path", "required": True, "schema": _STRING}]
    file = {"description": "The file", "content": {f.media_type: {} for f in FORMATS.values()}}
    which = [
        {"name": "format", "in": "query", "schema": {"enum": list(FORMATS), "default": "csv"}},
        {"name": "table", "in": "query", "schema": _STRING, "description": "One of its tables"},
    ]
    paste = _body(
        "application/json", _object({"text": text}, options) | {"additionalProperties": False}
    )
    prediction = _json("Each word's predictions", "Prediction")
    return {
        "openapi": "3.1.0",
        "info": {"title": "Dwellmap", "version": version("dwellmap")},
        "components": {"schemas": _schemas()},
        "paths": {
            "/api/v1/predict": {
                "post": _operation("Score a text", 200, prediction, 400, 413, requestBody=paste)
            },
            "/api/v1/jobs": {
                "post": _operation(
                    "Score a table",
                    201,
                    job,
                    400,
                    413,
                    requestBody=_body("multipart/form-data", upload),
                )
            },
            "/api/v1/jobs/{id}": {
                "parameters": job_id,
                "get": _operation("Watch a job", 200, job, 404),
                "delete": _operation("Delete a job", 204, {"description": "Deleted"}, 404),
            },
            "/api/v1/jobs/{id}/cancel": {
                "parameters": job_id,
                "post": _operation("Stop a job", 200, job, 404),
            },
            "/api/v1/jobs/{id}/download": {
                "parameters": job_id,
                "get": _operation(
                    "Download the result", 200, file, 400, 404, 409, parameters=which
                ),
            },
        },
    }
