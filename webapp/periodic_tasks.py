"""Periodic tasks: work that a process repeats in the background for as long as it lives."""

import logging
import threading
from collections.abc import Callable

from webapp.database import UNREACHABLE, connected

logger = logging.getLogger(__name__)

Task = Callable[[], object]


def safely(task: Task) -> None:
    try:
        with connected():
            task()
    except UNREACHABLE as error:
        logger.warning("The database cannot be used: %s", type(error).__name__)
    except Exception:
        logger.exception("A periodic task failed, and will be tried again")


def repeat(task: Task, seconds: float, stopping: threading.Event | None = None) -> None:
    stop = stopping or threading.Event()

    def loop() -> None:
        safely(task)
        while not stop.wait(seconds):
            safely(task)

    threading.Thread(target=loop, daemon=True).start()
