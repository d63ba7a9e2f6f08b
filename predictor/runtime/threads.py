"""The threads that inference runs in.

Text is prepared in Python, one thread at a time. Inference needs no interpreter, so it runs in a
pool meanwhile.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from predictor.errors import InputError
from predictor.runtime.supervision import checkpoint, supervisor

Item = TypeVar("Item")

Pending = Callable[[], Item]
"""Work that has begun. Calling it waits for the result."""


@cache
def thread_count() -> int:
    """The number of inference threads: DWELLMAP_THREADS, or the cores that may be used."""
    chosen = os.environ.get("DWELLMAP_THREADS", "").strip()
    if not chosen:
        return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if not chosen.isdecimal() or not 0 < int(chosen[:9]) <= 1024:
        raise InputError(f"DWELLMAP_THREADS must be a number from 1 to 1024, not {chosen!r}.")
    return int(chosen)


def begin(work: Callable[..., Item], *arguments: Any) -> Future[Item]:
    """Start inference. With one thread, it is done before this returns."""

    def run() -> Item:
        checkpoint()
        return work(*arguments)

    if thread_count() > 1:
        pool = current.executor() if (current := supervisor.get()) else _pool(os.getpid())
        return pool.submit(copy_context().run, run)
    done: Future[Item] = Future()
    done.set_result(run())
    return done


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """The pool of one process. A caller that forks leaves the threads behind."""
    return ThreadPoolExecutor(thread_count(), "inference")
