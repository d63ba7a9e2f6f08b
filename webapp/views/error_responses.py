"""Turns every error into a status and a message: a page for a browser, JSON for the rest."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

from asgiref.sync import markcoroutinefunction
from django.core.exceptions import (
    BadRequest,
    DisallowedHost,
    ObjectDoesNotExist,
    PermissionDenied,
    SuspiciousOperation,
)
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.loader import render_to_string

from predictor import DwellmapError, InputError, ModelUnavailableError
from webapp.database import UNREACHABLE, is_disk_full
from webapp.fair_use.quotas import DISK_FULL
from webapp.fair_use.shares import BusyError
from webapp.jobs.pastes import TooLongError
from webapp.views.context import every_page
from webapp.views.guards import Handler

logger = logging.getLogger(__name__)

_MALFORMED = (BadRequest, SuspiciousOperation, MultiPartParserError, UnreadablePostError)
_TITLES = {404: "There is nothing here", 429: "One moment", 503: "One moment"}


class ErrorResponse(NamedTuple):
    status: int
    message: str
    seconds: int = 0
    """How long to wait before trying again."""

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.seconds)} if self.seconds else {}

    @property
    def with_wait(self) -> str:
        wait = f"{self.seconds} s" if self.seconds < 120 else f"{self.seconds // 60} minutes"
        return f"{self.message} Try again in {wait}." if self.seconds else self.message

    def response(self, path: str, headers: Mapping[str, str]) -> HttpResponse:
        if path.startswith("/api/") or "text/html" not in headers.get("accept", ""):
            return JsonResponse({"error": self.message}, status=self.status, headers=self.headers)
        title = _TITLES.get(self.status, "That did not work")
        context = every_page(HttpRequest()) | {"title": title, "problem": self.with_wait}
        page = render_to_string("error.html", context)
        return HttpResponse(page, status=self.status, headers=self.headers)


def error_response(error: Exception) -> ErrorResponse:
    if isinstance(error, BusyError):
        return ErrorResponse(error.status, str(error), error.seconds)
    if isinstance(error, InputError):
        return ErrorResponse(413 if isinstance(error, TooLongError) else 400, str(error))
    if isinstance(error, ModelUnavailableError):
        return ErrorResponse(503, str(error), 10)
    if isinstance(error, DwellmapError):
        return ErrorResponse(500, str(error))
    if isinstance(error, Http404 | ObjectDoesNotExist):
        return ErrorResponse(404, "If this was a result or a room, it has expired or been deleted.")
    if isinstance(error, PermissionDenied):
        return ErrorResponse(403, str(error))
    if isinstance(error, DisallowedHost):
        return ErrorResponse(400, "This host name is not among the site's DWELLMAP_ALLOWED_HOSTS.")
    if isinstance(error, _MALFORMED):
        return ErrorResponse(400, "The request is malformed, or its form is too large.")
    if is_disk_full(error):
        logger.error("%s", DISK_FULL)
        return ErrorResponse(503, DISK_FULL, 600)
    if isinstance(error, UNREACHABLE):
        logger.warning("The database cannot be used: %s", type(error).__name__)
        return ErrorResponse(503, "The site's database cannot be reached.", 5)
    logger.error("A request failed", exc_info=error)
    return ErrorResponse(500, "Something went wrong on our side.")


def form_page(
    request: HttpRequest, template: str, context: dict[str, Any], error: ErrorResponse | None
) -> HttpResponse:
    """A page whose form may have been refused. It still holds what was typed."""
    if error is None:
        return render(request, template, context)
    page = render_to_string(template, context | {"problem": error.with_wait}, request)
    return HttpResponse(page, status=error.status, headers=error.headers)


def refuse(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(exception).response(request.path, request.headers)


class ErrorMiddleware:
    """Middleware that turns a view's errors into responses. Django gives them to nothing else."""

    async_capable, sync_capable = True, False

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        markcoroutinefunction(self)

    async def __call__(self, request: HttpRequest) -> HttpResponse:
        response = await self._get_response(request)
        if response.status_code == 405:  # Django and ninja give this one no message.
            allowed = response["Allow"]
            error = ErrorResponse(405, f"Use {allowed.replace(', ', ' or ')}.")
            response = error.response(request.path, request.headers)
            response["Allow"] = allowed
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse:
        return refuse(request, exception)
