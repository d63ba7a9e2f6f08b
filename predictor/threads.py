"""Spreads inference over the cores, and lets work that someone is waiting for go first.

Text is prepared in Python, one thread at a time. Inference needs no interpreter, so it runs in
pools meanwhile. Bulk work has a pool of its own, and stands still while anything is urgent: beside
a busy thread, an urgent one waits for the interpreter's lock thousands of times.
"""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from predictor.errors import InputError

Item = TypeVar("Item")

Pending = Callable[[], Item]
"""Work that has begun. Calling it waits for the result."""

_LONGEST_WAIT_SECONDS = 0.6
_OWN_TURN_SECONDS = 0.2
_BULK_NICENESS = 10

_in_bulk = ContextVar("in_bulk", default=False)
_changed = threading.Condition()
_urgent = 0
_own_turn_until = 0.0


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
    """Start inference. With one thread to use, it is done before this returns."""
    if thread_count() > 1:
        return _pool(_in_bulk.get(), os.getpid()).submit(work, *arguments)
    give_way()
    done: Future[Item] = Future()
    done.set_result(work(*arguments))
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
def urgent() -> Iterator[None]:
    _count(1)
    try:
        yield
    finally:
        _count(-1)


@contextlib.contextmanager
def in_bulk() -> Iterator[None]:
    token = _in_bulk.set(True)
    try:
        yield
    finally:
        _in_bulk.reset(token)


def give_way() -> None:
    """In bulk work, pause for what is urgent, but take turns with a steady stream of it."""
    global _own_turn_until
    if _urgent and _in_bulk.get() and time.monotonic() > _own_turn_until:
        with _changed:
            if not _changed.wait_for(lambda: not _urgent, _LONGEST_WAIT_SECONDS):
                _own_turn_until = time.monotonic() + _OWN_TURN_SECONDS


def giving_way(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if _urgent:
            give_way()
        yield item


def _count(change: int) -> None:
    global _urgent
    with _changed:
        _urgent += change
        if not _urgent:
            _changed.notify_all()


@cache
def _pool(bulk: bool, process: int) -> ThreadPoolExecutor:
    """By process, as a caller that forks leaves the threads behind."""
    return ThreadPoolExecutor(thread_count(), "inference", _step_back if bulk else None)


def _step_back() -> None:
    if sys.platform == "linux":  # Elsewhere this would slow the whole process.
        os.nice(_BULK_NICENESS)
