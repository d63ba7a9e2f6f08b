"""The one rule for a client's share, and the counts that a web process keeps for it."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Iterator

from django.conf import settings

from predictor import DwellmapError
from webapp.fair_use.clients import Client

_LIGHT_USE = 0.1


class BusyError(DwellmapError):
    """The client has had its share (429), or the site is full (503)."""

    def __init__(self, status: int, reason: str, seconds: int) -> None:
        super().__init__(reason)
        self.status, self.seconds = status, seconds


def within_share(by_session: float, by_address: float, limit: float, crowd: float = 0) -> bool:
    """Whether a client that uses this much may have one thing more.

    An address gets `crowd` sessions' worth. Once that is gone, as much again is kept for its
    sessions that use little, so a greedy neighbour does not shut a class out.
    """
    shared = limit * (crowd or settings.ADDRESS_SESSIONS)
    if by_address >= shared:
        return by_address < 2 * shared and by_session < _LIGHT_USE * limit
    return by_session < limit


class Rate:
    """A limit on events a minute. What is refused is not counted."""

    def __init__(self, limit: int, reason: str) -> None:
        self._limit, self._reason = limit, reason
        self._began = -math.inf
        self._sessions: Counter[str] = Counter()
        self._addresses: Counter[str] = Counter()

    def check(self, client: Client) -> None:
        now = time.monotonic()
        if now - self._began >= 60:
            self._began, self._sessions, self._addresses = now, Counter(), Counter()
        used = self._sessions[client.session], self._addresses[client.address]
        if not client.is_owner and not within_share(*used, self._limit):
            raise BusyError(429, self._reason, math.ceil(self._began + 60 - now))

    def count(self, client: Client) -> None:
        if not client.is_owner:
            self._sessions[client.session] += 1
            self._addresses[client.address] += 1


class Open:
    """A limit on what is open at once."""

    def __init__(self, limit: int, in_all: int, what: str, crowd: int = 0) -> None:
        self._limit, self._in_all, self._what = limit, in_all, what
        self._crowd = crowd
        self._counts: Counter[tuple[str, str]] = Counter()
        self.total = 0

    @contextlib.contextmanager
    def held(self, client: Client) -> Iterator[None]:
        keys = ("session", client.session), ("address", client.address)
        used = self._counts[keys[0]], self._counts[keys[1]]
        if not client.is_owner and not within_share(*used, self._limit, self._crowd):
            raise BusyError(429, f"You have too many {self._what} at once.", 5)
        if self.total >= self._in_all:
            raise BusyError(503, f"The site has too many {self._what} at once.", 5)
        self.total += 1
        self._counts.update(keys)
        try:
            yield
        finally:
            self.total -= 1
            for key in keys:
                self._counts[key] -= 1
                if not self._counts[key]:
                    del self._counts[key]
