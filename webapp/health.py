"""The health endpoints. The site's address and a process's monitor serve these same views."""

from collections.abc import Callable

from django.db import connection
from django.http import HttpRequest, HttpResponse

from webapp.database import UNREACHABLE, query

CONDITIONS: list[Callable[[], str]] = []
"""Checks that each return why this process is not ready, or nothing."""


def _not_ready() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except UNREACHABLE:
        return "The database cannot be reached."
    return next(filter(None, (condition() for condition in CONDITIONS)), "")


async def live(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", "text/plain")


async def ready(request: HttpRequest) -> HttpResponse:
    reason = await query(_not_ready)
    return HttpResponse(reason or "ok", "text/plain", 503 if reason else 200)


PROBES = {"live": live, "ready": ready}
