"""The Celery application and its queues."""

from celery import Celery
from django.conf import settings

from webapp.queues import QUEUES

WORK = "webapp.work"


def new_app(queue: str | None = None) -> Celery:
    """A Celery application.

    Celery keeps the choice of queues in the application, so each consumer has its own.
    """
    # Without Celery's Django fix-up, which would close the database around every task.
    made = Celery("dwellmap", include=["webapp.worker.tasks"], set_as_current=False, fixups=[])
    made.config_from_object("django.conf:settings", namespace="CELERY")
    if queue and not settings.REDIS_URL:
        made.conf.broker_transport_options = {"polling_interval": QUEUES[queue].polling_seconds}
    return made


app = new_app()
