"""Runs a worker in this process. Nothing forks, so CUDA is safe and each model is loaded once."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from predictor.runtime import thread_count
from webapp.celery import new_app
from webapp.periodic_tasks import repeat, safely
from webapp.queues import QUEUES
from webapp.worker import heartbeat
from webapp.worker.predictors import load_in_background
from webapp.worker.tasks import NAME

_building = threading.Lock()


@contextlib.contextmanager
def running_worker() -> Iterator[None]:
    """A context in which this process is a worker.

    A step cut short at the end is done again by the next worker, so nothing waits for it.
    """
    # A paste's many short calls into native code each wait this long for a busy thread.
    sys.setswitchinterval(0.001)
    stopping = threading.Event()

    def announce() -> None:
        heartbeat.report_in()
        heartbeat.recover(lost_after=timedelta(0))

    load_in_background(changed=lambda: safely(announce))
    heartbeat.report_in()
    for name, queue in QUEUES.items():
        for number in range(min(queue.consumers, thread_count())):
            # A consumer runs until it crashes, and is then started again like any periodic task.
            repeat(partial(_consume, name, number), 1, stopping)
    repeat(heartbeat.cancel_unwanted, 0.25, stopping)
    repeat(heartbeat.report_in, 1, stopping)
    repeat(heartbeat.recover, 2, stopping)
    repeat(heartbeat.release_memory, 5, stopping)
    try:
        yield
    finally:
        stopping.set()
        safely(heartbeat.sign_off)


def _consume(queue: str, number: int) -> None:
    with _building:
        consumer = new_app(queue).WorkController(
            hostname=f"{queue}{number}@{NAME}",
            pool_cls="solo",
            concurrency=1,
            use_eventloop=False,  # Celery's event loop is one for the whole process.
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
            queues=[queue],
        )
    consumer.start()
