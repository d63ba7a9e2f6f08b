"""Deletes what has expired."""

from datetime import timedelta

from django.utils import timezone

from webapp.database import overwrite_deleted
from webapp.jobs import steps
from webapp.models import Job, Room, Worker

_PASTES_AT_ONCE = 50


def delete_expired() -> None:
    """Delete what has expired, in small transactions, so that nobody waits for the database."""
    now = timezone.now()
    expired = Job.objects.filter(expires_at__lte=now).values_list("pk", flat=True)
    small = list(expired.exclude(kind=Job.Kind.TABLE))
    for first in range(0, len(small), _PASTES_AT_ONCE):
        steps.delete(*small[first : first + _PASTES_AT_ONCE], at_once=False)
    for job_id in list(expired):
        steps.delete(job_id, at_once=False)
    Room.objects.filter(expires_at__lte=now).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    overwrite_deleted()
