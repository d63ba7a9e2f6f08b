"""What a request or socket must pass before Django sees it, or spools any of its body."""

import asyncio
import contextlib
import secrets
from dataclasses import replace
from typing import Any

from django.conf import settings

from webapp.fair_use.clients import COOKIE, Scope, headers_of, identify, new_cookie
from webapp.fair_use.shares import BusyError, Open, Rate
from webapp.jobs.pastes import TooLongError
from webapp.jobs.steps import StoppedError
from webapp.metrics import RESPONSES, SOCKETS
from webapp.queues import SHORT_PASTE_CHARACTERS
from webapp.scheduling import Priority, going_first
from webapp.views.error_responses import ErrorResponse, error_response
from webapp.views.guards import PRIVATE_HEADERS

_UPLOAD_PATHS = ("/upload", "/api/v1/jobs")
_FORM_BYTES = 100_000
_SMALL_UPLOAD_BYTES = 10**6
_STALL_SECONDS, _READER_STALL_SECONDS = 60, 600
_TRY_AGAIN_LATER = 1013


class Gate:
    def __init__(self, application: Any) -> None:
        self._application = application
        self._rate = Rate(settings.REQUESTS_A_MINUTE, "You have sent too many requests.")
        self._sockets = Open(20, settings.MAX_SOCKETS, "sockets")
        self._requests = Open(40, 4000, "requests")
        self._uploads = Open(4, 200, "uploads")
        self._large_uploads = Open(2, 16, "large uploads", crowd=2)
        self._downloads = Open(4, 200, "downloads", crowd=12)
        SOCKETS.set_function(lambda: self._sockets.total)

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        client = scope[COOKIE] = identify(scope)
        arrives = not client.is_browser and _opens_a_page(scope)
        if arrives:  # Counted as a new session, or a script without cookies could shut it out.
            client = replace(client, session=secrets.token_hex(8))
        if scope["type"] == "http":
            send = _replying(scope, arrives, send)
        with contextlib.ExitStack() as held:
            try:
                self._rate.check(client)
                for kind in self._kinds(scope):
                    held.enter_context(kind.held(client))
            except BusyError as error:
                await _refuse(scope, send, error_response(error))
                return
            self._rate.count(client)
            if scope["type"] == "websocket":
                await self._application(scope, receive, send)
            else:
                await self._http(scope, receive, send, held)

    def _kinds(self, scope: Scope) -> list[Open]:
        if scope["type"] == "websocket":
            return [self._sockets]
        if scope["path"] in _UPLOAD_PATHS and scope["method"] not in ("GET", "HEAD"):
            headers = headers_of(scope)
            large = int(headers.get("content-length", 0)) > _SMALL_UPLOAD_BYTES
            return [self._uploads] + [self._large_uploads] * (
                large or "transfer-encoding" in headers
            )
        return [self._downloads if scope["path"].endswith("/download") else self._requests]

    async def _http(
        self, scope: Scope, receive: Any, send: Any, held: contextlib.ExitStack
    ) -> None:
        if scope["path"] in _UPLOAD_PATHS:
            allowed = settings.UPLOAD_LIMITS.bytes + _FORM_BYTES
            message = f"The file is over the limit of {settings.UPLOAD_LIMITS.megabytes} MB."
        else:
            allowed, message = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, str(TooLongError())
        arriving = True

        async def counted() -> Any:
            nonlocal allowed, arriving
            try:
                async with asyncio.timeout(_STALL_SECONDS if arriving else None):
                    event = await receive()
            except TimeoutError:
                await _refuse(scope, send, ErrorResponse(408, "The request stopped arriving."))
                return {"type": "http.disconnect"}
            if arriving and not event.get("more_body") and _is_short_post(scope):
                # From here, or Django's own steps would each wait for the threads of large jobs.
                held.enter_context(going_first(Priority.URGENT))
            allowed, arriving = allowed - len(event.get("body", b"")), event.get("more_body", False)
            if allowed >= 0:
                return event
            await _refuse(scope, send, ErrorResponse(413, message))
            return {"type": "http.disconnect"}

        if int(headers_of(scope).get("content-length", 0)) > allowed:
            await _refuse(scope, send, ErrorResponse(413, message))
            return
        try:
            await self._application(scope, counted, send)
        except (TimeoutError, StoppedError):
            pass  # The client stopped reading, or the job is gone. The download is visibly cut off.
        except OSError as error:  # No room to spool the body.
            if not arriving:
                raise
            await _refuse(scope, send, error_response(error))


def _replying(scope: Scope, new_session: bool, send: Any) -> Any:
    """A `send` that counts the response, and starts a session for a browser without one."""

    async def reply(event: dict[str, Any]) -> None:
        if event["type"] == "http.response.start":
            RESPONSES.labels(event["status"]).inc()
            if new_session:
                secure = "; Secure" * (scope["scheme"] == "https")
                cookie = f"{COOKIE}={new_cookie()}; Path=/; HttpOnly; SameSite=Lax{secure}"
                event["headers"] = [*event["headers"], (b"set-cookie", cookie.encode())]
        async with asyncio.timeout(_READER_STALL_SECONDS):
            await send(event)

    return reply


def _is_short_post(scope: Scope) -> bool:
    size = int(headers_of(scope).get("content-length", 0))
    parses_a_file = scope["path"] in _UPLOAD_PATHS or scope["path"].endswith("/columns")
    return 0 < size <= SHORT_PASTE_CHARACTERS and not parses_a_file


def _opens_a_page(scope: Scope) -> bool:
    """Whether a browser is opening one of our pages.

    Another site's post or frame comes without the cookie too, and must not replace it.
    """
    headers = headers_of(scope)
    return (
        scope.get("method") == "GET"
        and "text/html" in headers.get("accept", "")
        and headers.get("sec-fetch-dest", "document") == "document"
        and not scope["path"].startswith("/api/")
    )


async def _refuse(scope: Scope, send: Any, error: ErrorResponse) -> None:
    if scope["type"] == "websocket":  # The page polls instead.
        await send({"type": "websocket.close", "code": _TRY_AGAIN_LATER})
        return
    response = error.response(scope["path"], headers_of(scope))
    headers = [(k.encode(), v.encode()) for k, v in (*response.items(), *PRIVATE_HEADERS.items())]
    await send({"type": "http.response.start", "status": error.status, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
