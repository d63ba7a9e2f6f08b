"""Priorities among the threads of one process, so that work someone waits for goes first.

Each priority has its own threads for inference, and stands still while a higher one has work:
beside a busy thread, an urgent one waits for the interpreter's lock thousands of times.
"""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from predictor.runtime import checkpoint, supervised_by, thread_count


class Priority(IntEnum):
    URGENT = 0
    NORMAL = 1
    BULK = 2


NICENESS = 10
"""How far the system ranks work that is not urgent below the rest."""

_LONGEST_WAIT_SECONDS = {Priority.NORMAL: 0.3, Priority.BULK: 0.6}
_OWN_TURN_SECONDS = 0.2

_changed = threading.Condition()
_running = [0] * len(Priority)
"""How much work there is at each priority."""
_own_turn_until: dict[tuple[int, int], float] = {}
"""When a priority's turn ends, by that priority and the higher one that it has waited for."""


@dataclass(frozen=True, slots=True)
class _Work:
    """The library's supervisor for one piece of work."""

    priority: Priority
    cancelled: threading.Event

    def checkpoint(self) -> None:
        """Pause for more urgent work, but take turns with a steady stream of it."""
        if self.cancelled.is_set():
            raise CancelledError
        if self.priority and (_running[0] or _running[1]):
            for higher in (Priority.NORMAL, Priority.URGENT):
                if higher < self.priority and _running[higher]:
                    _wait(self.priority, higher)

    def executor(self) -> Executor:
        return _pool(self.priority)


@contextlib.contextmanager
def at_priority(priority: Priority, cancelled: threading.Event | None = None) -> Iterator[None]:
    """Run work before lower priorities. Its checkpoints wait for higher ones, or cancel it."""
    with supervised_by(_Work(priority, cancelled or threading.Event())), going_first(priority):
        yield


@contextlib.contextmanager
def going_first(priority: Priority) -> Iterator[None]:
    """A context in which work of a lower priority pauses, in all threads."""
    _count(priority, 1)
    try:
        yield
    finally:
        _count(priority, -1)


def let_others_pass() -> None:
    """Pause as bulk work does, between the parts of a large transfer."""
    with at_priority(Priority.BULK):
        checkpoint()


def _lower_priority() -> None:
    """Make the system prefer other threads to this one. Only Linux can, for a single thread."""
    if sys.platform == "linux":
        os.nice(NICENESS)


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
def _pool(priority: Priority) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), "inference", _lower_priority if priority else None)
