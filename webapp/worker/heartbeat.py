"""A worker's heartbeat: reporting in, and recovering the work of those that stopped."""

import ctypes
import platform
import threading
from datetime import timedelta

from django.utils import timezone

from webapp.jobs import steps
from webapp.models import Job, Step, Worker
from webapp.worker.predictors import SLOTS
from webapp.worker.tasks import CLAIMING, IN_HAND, NAME

LOST_AFTER = timedelta(seconds=15)

_signed_off = threading.Event()


def report_in() -> None:
    if _signed_off.is_set():
        return
    predictors = {name: slot.report() for name, slot in SLOTS.items()}
    Worker(name=NAME, seen_at=timezone.now(), predictors=predictors).save()


def cancel_unwanted() -> None:
    """Stop the steps in hand whose job has been cancelled, deleted or started afresh."""
    if in_hand := dict(IN_HAND):
        wanted = Step.objects.filter(pk__in=in_hand, job__state=Job.State.RUNNING)
        for pk in in_hand.keys() - set(wanted.values_list("pk", flat=True)):
            in_hand[pk].set()


def release_memory() -> None:
    """Hand freed memory back to the system.

    glibc holds on to the hundreds of megabytes that loading models and word lists frees.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def sign_off() -> None:
    _signed_off.set()
    Worker.objects.filter(name=NAME).delete()


def recover(lost_after: timedelta = LOST_AFTER) -> None:
    """Free the steps that nobody is working on, and queue the jobs whose message was lost."""
    open_steps = Step.objects.filter(done=False, job__state=Job.State.RUNNING)
    living = set(Worker.alive().values_list("name", flat=True))
    claimed = open_steps.exclude(worker="").values_list("pk", "job", "queue", "worker", "attempts")
    for pk, job_id, queue, worker, attempts in claimed:
        with CLAIMING:
            dropped = pk not in IN_HAND if worker == NAME else worker not in living
        same_claim = Step.objects.filter(pk=pk, attempts=attempts, done=False)
        if dropped and same_claim.update(worker=""):
            steps.enqueue(job_id, queue)

    now = timezone.now()
    stalled = open_steps.filter(job__queued_at__lte=now - lost_after, worker="")
    for job_id, queue in list(stalled.values_list("job", "queue").distinct()):
        Job.objects.filter(pk=job_id).update(queued_at=now)
        steps.enqueue(job_id, queue)
