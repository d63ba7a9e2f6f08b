"""Whose pages may send a request, and what every response carries."""

import base64
import hashlib
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import async_only_middleware

from predictor.heatmap import colour_rules
from webapp.fair_use.clients import client_of

INLINE_STYLE = colour_rules()
"""The library's CSS for heatmaps. It is the one style that a page may hold inline."""
_STYLE_DIGEST = base64.b64encode(hashlib.sha256(INLINE_STYLE.encode()).digest()).decode()

PRIVATE_HEADERS = {
    # A PNG is drawn from an SVG that the page has made, which is a blob.
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; "
        f"frame-ancestors 'none'; object-src 'none'; style-src 'self' 'sha256-{_STYLE_DIGEST}'"
    ),
    "Cache-Control": "no-store",
}

Handler = Callable[[HttpRequest], Awaitable[HttpResponse]]


def same_origin(origin: str | None, host: str) -> bool:
    """Whether a request is from one of our pages, or from a program, which names no origin."""
    try:
        return origin is None or urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False


@async_only_middleware
def own_pages_only(get_response: Handler) -> Handler:
    """Middleware against cross-site request forgery, for forms, scripts and the API alike.

    Browsers say where each post comes from. Programs do not, and carry nobody else's access.
    """

    async def respond(request: HttpRequest) -> HttpResponse:
        is_foreign_post = request.method not in ("GET", "HEAD") and (
            request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        )
        if is_foreign_post or not same_origin(request.headers.get("Origin"), request.get_host()):
            raise PermissionDenied("Requests from other sites' pages are not accepted.")
        return await get_response(request)

    return respond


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
    """Middleware that refuses every request that has not passed the gate, as under `runserver`."""

    async def respond(request: HttpRequest) -> HttpResponse:
        client_of(request)
        return await get_response(request)

    return respond
