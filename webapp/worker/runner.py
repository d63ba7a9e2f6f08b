"""Runs a worker in this process. Nothing forks, so CUDA is safe and each model is loaded once."""

import contextlib
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from django.db import connection

from webapp.celery import QUEUES, new_app
from webapp.worker import upkeep
from webapp.worker.predictors import load_in_background
from webapp.worker.tasks import NAME

logger = logging.getLogger(__name__)

_building = threading.Lock()


@contextlib.contextmanager
def running_worker() -> Iterator[None]:
    """A step cut short at the end is done again by the next worker, so nothing waits for it."""
    # A paste's many short calls into torch each wait this long for a busy table thread.
    sys.setswitchinterval(0.0005)
    stopping = threading.Event()

    def announce() -> None:
        upkeep.report_in()
        upkeep.recover(lost_after=timedelta(0))

    def repeat(chore: Callable[[], None], seconds: float) -> None:
        _safely(chore)
        while not stopping.wait(seconds):
            _safely(chore)

    load_in_background(changed=lambda: _safely(announce))
    upkeep.report_in()
    # A consumer runs until it crashes, and is then started again like any other chore.
    chores: list[tuple[Callable[[], None], float]] = [(partial(_consume, q), 1) for q in QUEUES]
    chores += [(upkeep.report_in, 1), (upkeep.recover, 2), (upkeep.delete_expired, 60)]
    for chore, seconds in chores:
        threading.Thread(target=repeat, args=(chore, seconds), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        _safely(upkeep.sign_off)


def _consume(queue: str) -> None:
    with _building:
        consumer = new_app().WorkController(
            hostname=f"{queue}@{NAME}",
            pool_cls="solo",
            concurrency=1,
            use_eventloop=False,  # Celery's event loop is one for the whole process.
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            queues=[queue],
        )
    consumer.start()


def _safely(chore: Callable[[], None]) -> None:
    try:
        chore()
    except Exception:
        logger.exception("A worker's chore failed, and will be tried again")
        connection.close()
    # SQLite rewrites its files whenever its last connection closes. A pooled one is handed back.
    if connection.vendor != "sqlite":
        connection.close()
