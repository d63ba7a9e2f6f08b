"""Streams a job's updates to the page."""

import asyncio
import logging
from contextlib import aclosing
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.http import Http404
from django.http.request import split_domain_port, validate_host

from webapp.jobs.updates import watch
from webapp.views.endpoints import find_job, whole_number
from webapp.views.guards import same_origin

logger = logging.getLogger(__name__)


class JobSocket(AsyncJsonWebsocketConsumer):
    """`?after=N` resumes after chunk N. The client only listens."""

    channel_layer_alias = None  # `watch` subscribes for itself.
    _streaming: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        host = headers.get("host", "")
        known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        if not known_host or not same_origin(headers.get("origin"), host):
            await self.close()
            return
        try:
            token = self.scope["url_route"]["kwargs"].get("token", "")
            job = await database_sync_to_async(find_job)(token)
        except Http404:
            await self.close()
            return
        query = parse_qs(self.scope["query_string"].decode("latin-1"))
        await self.accept()
        after = whole_number(query.get("after", [""])[0])
        self._streaming = asyncio.create_task(self._stream(job.pk, after))

    async def _stream(self, job_id: int, after: int) -> None:
        try:
            async with aclosing(watch(job_id, after)) as updates:
                async for update in updates:
                    await self.send_json(update)
        except OSError:  # The client has gone.
            return
        except Exception:  # Closing makes the page ask again.
            logger.exception("A socket failed")
        await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Ignored."""

    async def disconnect(self, code: int) -> None:
        if self._streaming:
            self._streaming.cancel()
