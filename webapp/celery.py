"""The Celery application and its queues."""

from celery import Celery
from django.conf import settings

PASTES, TABLES, FILES = ("pastes", "tables", "files")
"""Each has its own threads in every worker, so a paste never waits behind a table's chunk, nor a
table's chunks behind the reading of a file."""

WORK = "webapp.work"


def new_app(queue: str | None = None) -> Celery:
    """Celery keeps the choice of queues in the application, so each consumer has its own."""
    # Without Celery's Django fix-up, which would close the database around every task.
    made = Celery("dwellmap", include=["webapp.worker.tasks"], set_as_current=False, fixups=[])
    made.config_from_object("django.conf:settings", namespace="CELERY")
    if queue and not settings.REDIS_URL:  # The in-memory broker has to be polled.
        seconds = 0.003 if queue == PASTES else 0.05
        made.conf.broker_transport_options = {"polling_interval": seconds}
    return made


app = new_app()
