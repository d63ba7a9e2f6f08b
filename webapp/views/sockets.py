"""Streams a job's or a room's updates to the page. Clients only listen."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, QueryDict
from django.http.request import split_domain_port, validate_host

from webapp.classroom.rooms import lectures
from webapp.classroom.state import watch_room
from webapp.database import UNREACHABLE, query
from webapp.display.scored_text import page_update
from webapp.fair_use.clients import COOKIE, headers_of
from webapp.jobs.updates import watch
from webapp.views.forms import ResumeForm
from webapp.views.guards import same_origin
from webapp.views.lookups import find_job, find_room

logger = logging.getLogger(__name__)

Messages = AsyncGenerator[str, None]
_POLICY_VIOLATION = 1008


class Socket(AsyncWebsocketConsumer):
    """The base of the sockets. On its own it has nothing to send, and refuses everyone."""

    channel_layer_alias = None  # What is watched subscribes for itself.
    _streaming: asyncio.Task[None] | None = None

    async def messages(self, **route: str) -> Messages:
        raise Http404

    async def connect(self) -> None:
        headers = headers_of(self.scope)
        host = headers.get("host", "")
        known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        try:
            if not known_host or not same_origin(headers.get("origin"), host):
                raise Http404
            messages = await self.messages(**self.scope["url_route"]["kwargs"])
        except (Http404, SuspiciousOperation, *UNREACHABLE):
            await self.close()
            return
        await self.accept()
        self._streaming = asyncio.create_task(self._stream(messages))

    async def _stream(self, messages: Messages) -> None:
        try:
            async with aclosing(messages):
                async for message in messages:
                    await self.send(message)
        except OSError:  # The client has gone.
            return
        except UNREACHABLE:  # Closing makes the page ask again.
            pass
        except Exception:
            logger.exception("A socket failed")
        self._streaming = None
        with suppress(OSError):
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._streaming:
            await self.disconnect(_POLICY_VIOLATION)
            with suppress(OSError):
                await self.close(_POLICY_VIOLATION)

    async def disconnect(self, code: int) -> None:
        if self._streaming:
            self._streaming.cancel()
            self._streaming = None


class JobSocket(Socket):
    """A job's updates. `?after=N` resumes after chunk N."""

    async def messages(self, **route: str) -> Messages:
        job = await query(find_job, route["token"])
        asked = ResumeForm(QueryDict(self.scope["query_string"]))

        async def encoded(after: int) -> Messages:
            async with aclosing(watch(job.pk, after, page_update)) as updates:
                async for update in updates:
                    yield json.dumps(update, separators=(",", ":"))

        return encoded(asked.lenient("after"))


class RoomSocket(Socket):
    async def messages(self, **route: str) -> Messages:
        client = self.scope[COOKIE]
        room = await query(find_room, route["code"], client)
        return watch_room(room.pk, lectures(client, room))
