"""What the views share: methods, origins, bodies and finding a job."""

import json
from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from asgiref.sync import sync_to_async
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from predictor import InputError
from webapp.models import Job
from webapp.views.guards import same_origin
from webapp.views.refusals import Refusal

_KINDS = {str: "a string", int: "a whole number", bool: "true or false"}


def endpoint(*methods: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Checking the origin does all that a CSRF token would, and lets programs in."""

    def decorate(view: Callable[..., Any]) -> Callable[..., Any]:
        call = view if iscoroutinefunction(view) else sync_to_async(view)

        @csrf_exempt
        @wraps(view)
        async def respond(request: HttpRequest, **arguments: object) -> HttpResponseBase:
            if request.method not in methods:
                refusal = Refusal(405, f"Use {' or '.join(methods)}.")
                wrong_method = refusal.response(request.path, request.headers)
                wrong_method["Allow"] = ", ".join(methods)
                return wrong_method
            if not same_origin(request.headers.get("Origin"), request.get_host()):
                raise PermissionDenied("Requests from other sites' pages are not accepted.")
            response: HttpResponseBase = await call(request, **arguments)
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


def paste_fields(request: HttpRequest, **more: type) -> dict[str, Any]:
    """A body with a text. Its language, its predictor and `more` may be missing or null."""
    kinds = {"text": str, "language": str, "predictor": str, **more}
    body = json_object(request.body, "The body")
    if unknown := set(body) - set(kinds):
        raise InputError(f"Unknown field {min(unknown)[:40]!r}. Use: {', '.join(kinds)}.")
    for name, kind in kinds.items():
        if type(body.get(name)) is not kind and (name == "text" or body.get(name) is not None):
            raise InputError(f"The field {name!r} must be {_KINDS[kind]}.")
    return body
