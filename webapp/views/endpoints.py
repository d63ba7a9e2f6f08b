"""What the JSON endpoints share: methods, origins, bodies and errors."""

import json
from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from asgiref.sync import sync_to_async
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from predictor import InputError, ModelUnavailableError
from webapp.jobs.pastes import TooLongError
from webapp.models import Job
from webapp.views.guards import same_origin

_PASTE_FIELDS = ("text", "language", "predictor")
_RETRY_SECONDS = 10


def error(status: int, message: object) -> JsonResponse:
    headers = {"Retry-After": str(_RETRY_SECONDS)} if status == 503 else None
    return JsonResponse({"error": str(message)}, status=status, headers=headers)


def endpoint(*methods: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """There are no accounts, so checking the origin does all that a CSRF token would."""

    def decorate(view: Callable[..., Any]) -> Callable[..., Any]:
        call = view if iscoroutinefunction(view) else sync_to_async(view)

        @csrf_exempt
        @wraps(view)
        async def respond(request: HttpRequest, **arguments: object) -> HttpResponseBase:
            if request.method not in methods:
                refusal = error(405, f"Use {' or '.join(methods)}.")
                refusal["Allow"] = ", ".join(methods)
                return refusal
            if not same_origin(request.headers.get("Origin"), request.get_host()):
                return error(403, "Requests from other sites' pages are not accepted.")
            try:
                response: HttpResponseBase = await call(request, **arguments)
            except TooLongError as problem:
                return error(413, problem)
            except InputError as problem:
                return error(400, problem)
            except ModelUnavailableError as problem:
                return error(503, problem)
            return response

        return respond

    return decorate


def find_job(token: str, kind: Job.Kind | None = None) -> Job:
    job = Job.kept().filter(token=token).first()
    if job is None or kind not in (None, job.kind):
        raise Http404
    return job


def whole_number(value: str | None) -> int:
    """A count from a query string; zero if it is anything else."""
    return int(value) if value and value.isdecimal() and len(value) < 9 else 0


def json_object(source: bytes | str, what: str) -> dict[str, Any]:
    try:
        value = json.loads(source)
    except (ValueError, RecursionError) as problem:
        raise InputError(f"{what} is not valid JSON.") from problem
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object.")
    return value


def paste_fields(request: HttpRequest) -> tuple[str, str | None, str | None]:
    """The text, language and predictor of a request's body."""
    body = json_object(request.body, "The body")
    if unknown := set(body) - set(_PASTE_FIELDS):
        raise InputError(f"Unknown field {min(unknown)[:40]!r}. Use: {', '.join(_PASTE_FIELDS)}.")
    for name in _PASTE_FIELDS:
        if not isinstance(body.get(name), str if name == "text" else str | None):
            raise InputError(f"The field {name!r} must be a string.")
    return body["text"], body.get("language"), body.get("predictor")
