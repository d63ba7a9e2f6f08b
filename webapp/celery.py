"""The Celery application and its queues."""

from celery import Celery

PASTES, TABLES, FILES = QUEUES = ("pastes", "tables", "files")
"""Each has a thread in every worker, so a paste never waits behind a table's chunk, nor a
table's chunks behind the reading of a file."""

WORK = "webapp.work"


def new_app() -> Celery:
    """Celery keeps the choice of queues in the application, so each consumer has its own."""
    made = Celery("dwellmap", include=["webapp.worker.tasks"], set_as_current=False)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = new_app()
