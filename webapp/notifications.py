"""Notifications that tell whoever watches a job or a room to look at the database again."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache

from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

_LOOK_ANYWAY_SECONDS = 1.0
_server_loop: asyncio.AbstractEventLoop | None = None
_standing: list[str] = []
"""A channel that is never left. With none, channels-redis naps and hears 0.1 s late."""


def notify(topic: str) -> None:
    """Notify a topic's watchers, from any thread and without waiting."""
    # The in-memory layer wakes a receiver only when it is sent to on the receiver's own loop.
    loop = _sender_loop() if settings.REDIS_URL else _server_loop
    if loop and not loop.is_closed():
        sending = get_channel_layer().group_send(topic, {"type": "notification"})
        asyncio.run_coroutine_threadsafe(sending, loop)


@contextlib.asynccontextmanager
async def notifications(topic: str) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """A subscription: a function that waits for the next notification, or at most a moment."""
    global _server_loop
    _server_loop = asyncio.get_running_loop()
    arrived, subscribed = asyncio.Event(), asyncio.Event()

    async def listen() -> None:
        layer = get_channel_layer()
        try:
            if settings.REDIS_URL and not _standing:
                _standing.append(await layer.new_channel())
            channel = await layer.new_channel()
            await layer.group_add(topic, channel)
            try:
                while True:
                    subscribed.set()
                    await layer.receive(channel)
                    arrived.set()
            finally:
                await layer.group_discard(topic, channel)
        except Exception as error:
            logger.warning("The channel layer failed, so this client is polled for: %r", error)
            subscribed.set()

    async def wait(event: asyncio.Event = arrived) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LOOK_ANYWAY_SECONDS):
                await event.wait()
        event.clear()

    listener = asyncio.create_task(listen())
    try:
        await wait(subscribed)
        yield wait
    finally:
        listener.cancel()


@cache
def _sender_loop() -> asyncio.AbstractEventLoop:
    """The lasting loop that sends to Redis. A loop for each send would open a connection each."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notifications", daemon=True).start()
    return loop
