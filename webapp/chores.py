"""Work that a process repeats in the background for as long as it lives."""

import logging
import threading
from collections.abc import Callable

from webapp.database import UNREACHABLE, connected

logger = logging.getLogger(__name__)

Chore = Callable[[], object]


def safely(chore: Chore) -> None:
    try:
        with connected():
            chore()
    except UNREACHABLE as error:
        logger.warning("The database cannot be used: %s", type(error).__name__)
    except Exception:
        logger.exception("A chore failed, and will be tried again")


def repeat(chore: Chore, seconds: float, stopping: threading.Event | None = None) -> None:
    stop = stopping or threading.Event()

    def loop() -> None:
        safely(chore)
        while not stop.wait(seconds):
            safely(chore)

    threading.Thread(target=loop, daemon=True).start()
