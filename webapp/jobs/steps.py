"""A job's life: starting it, claiming and finishing its steps, and ending it."""

import contextlib
import logging
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from predictor.runtime import checkpoint
from webapp.celery import WORK, app
from webapp.database import overwrite_deleted
from webapp.fair_use.clients import Client
from webapp.models import Job, Step, printable
from webapp.notifications import notify

logger = logging.getLogger(__name__)


class StoppedError(Exception):
    """The job was cancelled or deleted, or the step now belongs to another worker."""


def topic(job_id: int) -> str:
    return f"job.{job_id}"


def expiry(hours: int) -> datetime:
    return timezone.now() + timedelta(hours=hours)


def start(job: Job, client: Client, queue: str, data: bytes = b"") -> None:
    """Save and queue a job. Call inside the transaction that makes it ready."""
    job.state, job.started_at, job.queued_at = Job.State.RUNNING, timezone.now(), timezone.now()
    job.session, job.address = client.session, client.address
    job.save()
    job.steps.create(kind=Step.Kind.PLAN, queue=queue, data=data)
    enqueue(job.pk, queue)


def enqueue(job_id: int, queue: str) -> None:
    """Ask any worker for the job's next step, once the present transaction has committed."""

    def send() -> None:
        try:
            app.send_task(WORK, (job_id, queue), queue=queue, retry=False)
        except OperationalError as error:  # The workers' sweep sends it again.
            logger.warning("The queue cannot be reached: %s", error)

    transaction.on_commit(send)


def waiting(job_id: int, queue: str) -> QuerySet[Step]:
    return Step.objects.filter(job_id=job_id, queue=queue, done=False, worker="").order_by("number")


def claim(job: Job, queue: str, worker: str) -> Step | None:
    """Take the next step, and put the job back in the queue if it has more.

    So a job keeps one message in the queue: jobs take turns, and idle workers join in.
    """
    with transaction.atomic():
        if not _lock_running(job.pk, queued_at=timezone.now()):
            return None
        found = list(waiting(job.pk, queue)[:2])
        if not found:
            return None
        step, *more = found
        step.worker, step.attempts = worker, step.attempts + 1
        step.save(update_fields=["worker", "attempts"])
        if more:
            enqueue(job.pk, queue)
        return step


@contextlib.contextmanager
def holding(step: Step, **changes: object) -> Iterator[None]:
    """A transaction that opens only while the step is still this worker's, and changes its job."""
    checkpoint()  # Now, since the database will be locked.
    with transaction.atomic():
        mine = Step.objects.filter(pk=step.pk, attempts=step.attempts, done=False).exclude(
            worker=""
        )
        if not _lock_running(step.job_id, **changes) or not mine.exists():
            raise StoppedError
        yield
    notify(topic(step.job_id))


def add_steps(steps: list[Step]) -> None:
    """Add steps to a job, while `holding`. Adding the same ones again has no effect."""
    job_id, queue = steps[0].job_id, steps[0].queue
    if not waiting(job_id, queue).exists():
        enqueue(job_id, queue)
    Step.objects.bulk_create(steps, ignore_conflicts=True)


def finish(job: Job, step: Step, data: bytes = b"") -> None:
    """Mark a step as done, and the job if it was the last.

    Call while `holding`, whose lock keeps two last steps from each waiting for the other.
    """
    Step.objects.filter(pk=step.pk).update(done=True, data=data)
    this = Job.objects.filter(pk=job.pk)
    if step.words:
        this.update(done_words=F("done_words") + step.words)
    if job.steps.filter(done=False).exists():
        return
    if job.kind == Job.Kind.TABLE and step.kind != Step.Kind.SUMMARISE:
        queue = job.steps.values_list("queue", flat=True).get(kind=Step.Kind.PLAN)
        add_steps([Step(job=job, kind=Step.Kind.SUMMARISE, queue=queue)])
    else:
        this.update(state=Job.State.DONE)


def fail(job_id: int, fault: Job.Fault, message: str) -> None:
    _lock_running(job_id, state=Job.State.FAILED, fault=fault, error=printable(message))
    notify(topic(job_id))


def cancel(job_id: int) -> None:
    _lock_running(job_id, state=Job.State.CANCELLED)
    notify(topic(job_id))


def abandon(token: str) -> None:
    """Stop and expire a paste that its page no longer shows, unless a link to it was made."""
    unshared = Job.objects.filter(token=token, kind=Job.Kind.PASTE, shared=False)
    unshared.update(state=Job.State.CANCELLED, expires_at=timezone.now())


def delete(*job_ids: int, at_once: bool = True) -> None:
    """Delete jobs, and overwrite their bytes before returning or, unless `at_once`, soon after."""
    with transaction.atomic():
        jobs = Job.objects.filter(pk__in=job_ids)
        running = list(jobs.filter(state=Job.State.RUNNING).values_list("pk", flat=True))
        for job_id in running:
            _lock_running(job_id)
        jobs.delete()
    for job_id in running:
        notify(topic(job_id))
    overwrite_deleted(at_once)


def _lock_running(job_id: int, **changes: object) -> bool:
    """Update the job if it is running. In a transaction, its row stays locked until the end."""
    running = Job.objects.filter(pk=job_id, state=Job.State.RUNNING)
    return bool(running.update(**(changes or {"state": Job.State.RUNNING})))
