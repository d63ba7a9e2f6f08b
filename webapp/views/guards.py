"""Whose pages may send a request, and what every response carries."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.utils.decorators import async_only_middleware

from webapp.fair_use.clients import client_of

PRIVATE_HEADERS = {
    # A PNG is drawn from an SVG that the page has made, which is a blob.
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'; object-src 'none'"
    ),
    "Cache-Control": "no-store",
}

Handler = Callable[[HttpRequest], Awaitable[HttpResponse]]


def same_origin(origin: str | None, host: str) -> bool:
    """Browsers name the page that sent a request. Programs name none, and carry no one's access."""
    try:
        return origin is None or urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False


@async_only_middleware
def private_responses(get_response: Handler) -> Handler:
    async def respond(request: HttpRequest) -> HttpResponse:
        response = await get_response(request)
        for name, value in PRIVATE_HEADERS.items():
            response[name] = value
        if request.path.startswith(("/r/", "/api/", "/rooms/")):
            response["X-Robots-Tag"] = "noindex"
        return response

    return respond


@async_only_middleware
def gated_only(get_response: Handler) -> Handler:
    """Refuses every request that has not passed the gate, as under Django's `runserver`."""

    async def respond(request: HttpRequest) -> HttpResponse:
        client_of(request)
        return await get_response(request)

    return respond
