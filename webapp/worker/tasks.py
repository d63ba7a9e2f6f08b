"""The one Celery task: do a job's next step."""

import logging
import secrets
import time
from contextlib import nullcontext

from django.db import DatabaseError
from django.db.models import Q

from predictor import InputError
from predictor.models.base import Model
from webapp.celery import FILES, PASTES, WORK, app
from webapp.jobs import pastes, steps, tables
from webapp.jobs.availability import reports
from webapp.jobs.right_of_way import urgent
from webapp.models import Job, Step
from webapp.worker.predictors import SLOTS

logger = logging.getLogger(__name__)

NAME = secrets.token_hex(8)
"""This process, among the workers."""

IN_HAND: set[tuple[int, str]] = set()
"""The job and queue of each step that this process is working on."""

MAX_ATTEMPTS = 3
_BROKEN = "Something went wrong on our side while scoring this. Nothing partial is offered."


@app.task(name=WORK)
def work(job_id: int, queue: str) -> None:
    job = Job.objects.filter(pk=job_id, state=Job.State.RUNNING).first()
    if job is None:
        return
    model = None if queue == FILES else _model_for(job, queue)
    if model is None and queue != FILES:
        return
    IN_HAND.add((job_id, queue))
    try:
        if step := steps.claim(job, queue, NAME):
            watched = queue == PASTES or step.number == 1
            with urgent() if watched else nullcontext():
                _attempt(job, step, model)
    finally:
        IN_HAND.discard((job_id, queue))


def _attempt(job: Job, step: Step, model: Model | None) -> None:
    if step.attempts > MAX_ATTEMPTS:
        steps.fail(job.pk, Job.Fault.INTERNAL, _BROKEN)
        return
    kind = pastes if job.kind == Job.Kind.PASTE else tables
    try:
        if step.kind == Step.Kind.SUMMARISE:
            tables.summarise(job, step)
        elif step.kind == Step.Kind.SCORE and model:
            kind.score(job, step, model)
        else:
            kind.plan(job, step)
    except steps.StoppedError:
        pass
    except InputError as error:
        if _still_wanted(step):
            steps.fail(job.pk, Job.Fault.INPUT, str(error))
    except DatabaseError as error:  # The sweep frees the step for another attempt.
        logger.warning("A step of job %s was interrupted: %s", job.pk, type(error).__name__)
    except Exception:
        if _still_wanted(step):
            logger.exception("A step of job %s failed", job.pk)
            steps.fail(job.pk, Job.Fault.INTERNAL, _BROKEN)


def _still_wanted(step: Step) -> bool:
    """False if its job was deleted or started afresh meanwhile."""
    return Step.objects.filter(pk=step.pk).exists()


def _model_for(job: Job, queue: str) -> Model | None:
    """This worker's model, if it may score the job. One job never mixes model versions."""
    model = SLOTS[job.predictor].model
    if model:
        version = model.manifest.version
        usable = Job.objects.filter(Q(model_version="") | Q(model_version=version), pk=job.pk)
        if job.model_version == version or usable.update(model_version=version):
            return model
        job.refresh_from_db()

    others = reports(job.predictor)
    if any(r["state"] == "ready" and job.model_version in ("", r["version"]) for r in others):
        time.sleep(0.05)  # Let a worker that can do it take the message.
        steps.enqueue(job.pk, queue)
    elif others and all(report["state"] in ("ready", "unavailable") for report in others):
        changed = "The model was replaced while this was being scored. Start it again."
        steps.fail(job.pk, Job.Fault.UNAVAILABLE, others[0].get("reason", changed))
    # Otherwise a worker is still loading it, and queues the job again when it has.
    return None
