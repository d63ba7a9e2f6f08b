"""What every worker does besides scoring: report in, recover lost work and delete what expired."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from webapp.jobs import steps
from webapp.models import Job, Step, Worker
from webapp.worker.predictors import SLOTS
from webapp.worker.tasks import IN_HAND, NAME

LOST_AFTER = timedelta(seconds=15)


def report_in() -> None:
    predictors = {name: slot.report() for name, slot in SLOTS.items()}
    Worker(name=NAME, seen_at=timezone.now(), predictors=predictors).save()


def sign_off() -> None:
    Worker.objects.filter(name=NAME).delete()


def recover(lost_after: timedelta = LOST_AFTER) -> None:
    """Free the steps that nobody is working on, and queue the jobs whose message was lost."""
    open_steps = Step.objects.filter(done=False, job__state=Job.State.RUNNING)
    living = set(Worker.alive().values_list("name", flat=True))
    claimed = open_steps.exclude(worker="").values_list("pk", "job", "queue", "worker", "attempts")
    for pk, job_id, queue, worker, attempts in claimed:
        dropped = (job_id, queue) not in IN_HAND if worker == NAME else worker not in living
        same_claim = Step.objects.filter(pk=pk, attempts=attempts, done=False)
        if dropped and same_claim.update(worker=""):
            steps.enqueue(job_id, queue)

    now = timezone.now()
    stalled = open_steps.filter(job__queued_at__lte=now - lost_after, worker="")
    for job_id, queue in list(stalled.values_list("job", "queue").distinct()):
        Job.objects.filter(pk=job_id).update(queued_at=now)
        steps.enqueue(job_id, queue)


def delete_expired() -> None:
    now = timezone.now()
    for job_id in list(Job.objects.filter(expires_at__lte=now).values_list("pk", flat=True)):
        steps.delete(job_id)
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:  # Deleted text would live on in the write-ahead log.
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
