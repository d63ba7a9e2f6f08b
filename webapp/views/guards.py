"""What every request must pass, and what every response carries."""

import json
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import async_only_middleware

from webapp.jobs.pastes import TooLongError

_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "object-src 'none'"
)
_UPLOAD_PATHS = ("/upload", "/api/v1/jobs")
_FORM_BYTES = 100_000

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
        response["Content-Security-Policy"] = _POLICY
        response["Cache-Control"] = "no-store"
        if request.path.startswith(("/r/", "/api/")):
            response["X-Robots-Tag"] = "noindex"
        return response

    return respond


class BodyLimit:
    """Refuses a large body as it arrives. Django would spool all of it to disk first."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["path"] in _UPLOAD_PATHS:
            allowed = settings.UPLOAD_LIMITS.bytes + _FORM_BYTES
            message = f"The file is over the limit of {settings.UPLOAD_LIMITS.megabytes} MB."
        else:
            allowed, message = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, str(TooLongError())

        async def refuse() -> None:
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send(
                {"type": "http.response.body", "body": json.dumps({"error": message}).encode()}
            )

        async def counted() -> Any:
            nonlocal allowed
            event = await receive()
            allowed -= len(event.get("body", b""))
            if allowed >= 0:
                return event
            await refuse()
            return {"type": "http.disconnect"}

        if int(dict(scope["headers"]).get(b"content-length", 0)) > allowed:
            await refuse()
        else:
            await self._application(scope, counted, send)
