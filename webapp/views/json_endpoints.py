"""django-ninja, set up to answer bad input with the site's own statuses and messages."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from predictor import InputError
from webapp.views.error_responses import refuse

_NOT_JSON = "The body is not valid JSON."
_KINDS = {"int_type": "a whole number", "bool_type": "true or false", "list_type": "a list"}


def new_api(name: str, **description: Any) -> NinjaAPI:
    # No documentation page, as it would load its scripts from another site.
    api = NinjaAPI(urls_namespace=name, docs_url=None, **description)
    for kind in (Http404, HttpError, ValidationError):
        api.add_exception_handler(kind, _refuse)
    return api


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, ValidationError):
        error = InputError(_message(error.errors[0]))
    elif isinstance(error, HttpError):
        error = InputError(_NOT_JSON)
    return refuse(request, error)


def _message(problem: dict[str, Any]) -> str:
    """One of pydantic's errors in plain words."""
    source, *path = problem["loc"]
    if source == "file":
        return "Send the table as the multipart field 'file'."
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    if source == "body" and not (path := path[1:]):  # The first step is the view's parameter.
        return _NOT_JSON
    if problem["type"] == "missing" and path != ["text"]:
        return f"The field {path[0]!r} is missing."
    return f"The field {path[0]!r} must be {_KINDS.get(problem['type'], 'a string')}."
