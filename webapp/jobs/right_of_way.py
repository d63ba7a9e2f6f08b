"""Lets a step that someone is watching go before the reading of a large file.

Scoring lets go of the interpreter's lock thousands of times, and beside a busy thread it waits to
get it back each time. That makes it several times slower, so the reader stands still instead.
"""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import TypeVar

Item = TypeVar("Item")

_ITEMS_BETWEEN_LOOKS = 500
_LONGEST_WAIT_SECONDS = 2.0
_OWN_TURN_SECONDS = 1.0

_changed = threading.Condition()
_urgent_steps = 0


@contextlib.contextmanager
def urgent() -> Iterator[None]:
    _count(1)
    try:
        yield
    finally:
        _count(-1)


def giving_way(items: Iterator[Item]) -> Iterator[Item]:
    """Pause for urgent steps, but take turns with a steady stream of them."""
    own_turn_until = 0.0
    for number, item in enumerate(items):
        if (
            _urgent_steps
            and not number % _ITEMS_BETWEEN_LOOKS
            and time.monotonic() > own_turn_until
        ):
            with _changed:
                _changed.wait_for(lambda: not _urgent_steps, _LONGEST_WAIT_SECONDS)
                if _urgent_steps:
                    own_turn_until = time.monotonic() + _OWN_TURN_SECONDS
        yield item


def _count(change: int) -> None:
    global _urgent_steps
    with _changed:
        _urgent_steps += change
        _changed.notify_all()
