"""Spreads inference over the cores, and lets work that someone is waiting for go first.

Text is prepared in Python, one thread at a time. Inference needs no interpreter, so it runs in
pools meanwhile. Each priority has a pool of its own, and stands still while a higher one has work:
beside a busy thread, an urgent one waits for the interpreter's lock thousands of times.
"""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from enum import IntEnum
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from predictor.errors import InputError

Item = TypeVar("Item")

Pending = Callable[[], Item]
"""Work that has begun. Calling it waits for the result."""


class Priority(IntEnum):
    URGENT = 0
    NORMAL = 1
    BULK = 2


class _Work(NamedTuple):
    priority: Priority
    cancelled: threading.Event


_LONGEST_WAIT_SECONDS = {Priority.NORMAL: 0.3, Priority.BULK: 0.6}
_OWN_TURN_SECONDS = 0.2
_NICENESS = 10

_work: ContextVar[_Work | None] = ContextVar("work", default=None)
_changed = threading.Condition()
_running = [0] * len(Priority)
"""How much work there is at each priority."""
_own_turn_until: dict[tuple[int, int], float] = {}
"""By a priority, and the higher one that it has waited for long enough."""


@cache
def thread_count() -> int:
    """DWELLMAP_THREADS, or else the cores that this process may use."""
    chosen = os.environ.get("DWELLMAP_THREADS", "").strip()
    if not chosen:
        return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if not chosen.isdecimal() or not 0 < int(chosen[:9]) <= 1024:
        raise InputError(f"DWELLMAP_THREADS must be a number from 1 to 1024, not {chosen!r}.")
    return int(chosen)


def begin(work: Callable[..., Item], *arguments: Any) -> Future[Item]:
    """Start inference at the caller's priority. With one thread, it is done before this returns."""

    def run() -> Item:
        give_way()
        return work(*arguments)

    if thread_count() > 1:
        priority = current.priority if (current := _work.get()) else Priority.URGENT
        return _pool(priority, os.getpid()).submit(copy_context().run, run)
    done: Future[Item] = Future()
    done.set_result(run())
    return done


def ahead(items: Iterable[Item], by: int = 1) -> Iterator[Item]:
    """The same items, made `by` items before they are handed on. The first are made at once."""
    remaining = iter(items)
    held = list(islice(remaining, by))

    def handed_on() -> Iterator[Item]:
        for item in remaining:
            held.append(item)
            yield held.pop(0)
        yield from held

    return handed_on()


@contextlib.contextmanager
def at_priority(priority: Priority, cancelled: threading.Event | None = None) -> Iterator[None]:
    """Runs work that goes before lower priorities, gives way to higher ones, and can be stopped."""
    token = _work.set(_Work(priority, cancelled or threading.Event()))
    try:
        with going_first(priority):
            yield
    finally:
        _work.reset(token)


@contextlib.contextmanager
def going_first(priority: Priority) -> Iterator[None]:
    """Makes work of a lower priority pause meanwhile, in all threads."""
    _count(priority, 1)
    try:
        yield
    finally:
        _count(priority, -1)


def give_way() -> None:
    """Pause for more urgent work, but take turns with a steady stream of it. Hold no lock.

    Raises CancelledError if this work has been cancelled.
    """
    if (work := _work.get()) is None:
        return
    if work.cancelled.is_set():
        raise CancelledError
    for higher in (Priority.NORMAL, Priority.URGENT):
        if higher < work.priority and _running[higher]:
            _wait(work.priority, higher)


def giving_way(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, with `give_way` before each. It costs nothing outside `at_priority`."""

    def checked(work: _Work) -> Iterator[Item]:
        for item in items:
            if _running[0] or _running[1] or work.cancelled.is_set():
                give_way()
            yield item

    return checked(work) if (work := _work.get()) else iter(items)


def _lower_priority() -> None:
    """Make the system prefer other threads to this one. Only Linux can, for a single thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


def _wait(own: Priority, higher: Priority) -> None:
    if time.monotonic() > _own_turn_until.get((own, higher), 0):
        with _changed:
            if not _changed.wait_for(lambda: not _running[higher], _LONGEST_WAIT_SECONDS[own]):
                _own_turn_until[own, higher] = time.monotonic() + _OWN_TURN_SECONDS


def _count(priority: Priority, change: int) -> None:
    with _changed:
        _running[priority] += change
        if not _running[priority]:
            _changed.notify_all()


@cache
def _pool(priority: Priority, process: int) -> ThreadPoolExecutor:
    """By process, as a caller that forks leaves the threads behind."""
    return ThreadPoolExecutor(thread_count(), "inference", _lower_priority if priority else None)
