"""The one Celery task: do a job's next step."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial

from django.db.models import Q

from predictor import InputError, Model
from predictor.runtime import checkpoint
from webapp.celery import WORK, app
from webapp.database import UNREACHABLE, is_disk_full
from webapp.fair_use.quotas import DISK_FULL
from webapp.jobs import explanations, pastes, steps, table_steps
from webapp.jobs.availability import reports
from webapp.metrics import STEP_SECONDS
from webapp.models import Job, Step
from webapp.periodic_tasks import safely
from webapp.queues import FILES, QUEUES
from webapp.scheduling import at_priority
from webapp.worker.predictors import SLOTS

logger = logging.getLogger(__name__)

NAME = secrets.token_hex(8)
"""The name of this process among the workers."""

IN_HAND: dict[int, threading.Event] = {}
"""The steps that this process is working on, each with the event that cancels it."""
CLAIMING = threading.Lock()
"""The lock that is held from claiming a step until it is in IN_HAND."""

MAX_ATTEMPTS = 5
_BROKEN = "Something went wrong on our side while scoring this. Nothing partial is offered."
_SCORERS: dict[tuple[str, str], Callable[[Job, Step, Model], None]] = {
    (Job.Kind.PASTE, Step.Kind.PLAN): pastes.plan,
    (Job.Kind.PASTE, Step.Kind.SCORE): pastes.score,
    (Job.Kind.WHY, Step.Kind.PLAN): explanations.explain,
    (Job.Kind.TABLE, Step.Kind.SCORE): table_steps.score,
}
_READERS: dict[str, Callable[[Job, Step], None]] = {
    Step.Kind.PLAN: table_steps.plan,
    Step.Kind.SUMMARISE: table_steps.summarise,
}


@app.task(name=WORK)
def work(job_id: int, queue: str) -> None:
    """Do a job's next step in a queue.

    If the database goes away meanwhile, the sweep frees the step and queues it again.
    """
    with at_priority(QUEUES[queue].priority, cancelled := threading.Event()):
        checkpoint()
        safely(partial(_work, job_id, queue, cancelled))


def _work(job_id: int, queue: str, cancelled: threading.Event) -> None:
    job = Job.objects.filter(pk=job_id, state=Job.State.RUNNING).first()
    if job is None:
        return
    model = None if queue in FILES else _model_for(job, queue)
    if model is None and queue not in FILES:
        return
    with CLAIMING:
        if not (step := steps.claim(job, queue, NAME)):
            return
        IN_HAND[step.pk] = cancelled
    try:
        with STEP_SECONDS.labels(queue).time():
            _attempt(job, step, model)
    finally:
        IN_HAND.pop(step.pk, None)


def _attempt(job: Job, step: Step, model: Model | None) -> None:
    if step.attempts > MAX_ATTEMPTS:
        steps.fail(job.pk, Job.Fault.INTERNAL, _BROKEN)
        return
    try:
        if model:
            _SCORERS[job.kind, step.kind](job, step, model.using(job.options.readers))
        else:
            _READERS[step.kind](job, step)
    except (steps.StoppedError, CancelledError):
        pass
    except Exception as error:
        if isinstance(error, UNREACHABLE) and not is_disk_full(error):
            raise
        if not _still_wanted(step):
            return
        if isinstance(error, InputError):
            steps.fail(job.pk, Job.Fault.INPUT, str(error))
        elif is_disk_full(error):
            logger.error("%s", DISK_FULL)
            steps.fail(job.pk, Job.Fault.UNAVAILABLE, DISK_FULL)
        else:
            logger.exception("A step of job %s failed", job.pk)
            steps.fail(job.pk, Job.Fault.INTERNAL, _BROKEN)


def _still_wanted(step: Step) -> bool:
    """Whether a step's job has been neither deleted nor started afresh meanwhile."""
    return Step.objects.filter(pk=step.pk).exists()


def _model_for(job: Job, queue: str) -> Model | None:
    """This worker's model, if it may score the job. One job never mixes model versions."""
    model = SLOTS[job.options.predictor].model
    if model:
        version = model.version
        usable = Job.objects.filter(Q(model_version="") | Q(model_version=version), pk=job.pk)
        described = {"model_fields": model.fields, "model_tiers": model.tiers}
        if job.model_version == version or usable.update(model_version=version, **described):
            return model
        if not (now := Job.objects.filter(pk=job.pk).first()):  # Deleted meanwhile.
            return None
        job = now

    others = reports(job.options.predictor)
    if any(r["state"] == "ready" and job.model_version in ("", r["version"]) for r in others):
        time.sleep(0.05)  # Let a worker that can do it take the message.
        steps.enqueue(job.pk, queue)
    elif others and all(report["state"] in ("ready", "unavailable") for report in others):
        changed = "The model was replaced while this was being scored. Start it again."
        steps.fail(job.pk, Job.Fault.UNAVAILABLE, others[0].get("reason", changed))
    # Otherwise a worker is still loading it, and queues the job again when it has.
    return None
