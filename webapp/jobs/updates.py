"""What a client is told of a job. Sockets, polling and the API all read it from here."""

from collections.abc import AsyncGenerator, Callable
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from predictor import Result
from webapp.database import patient_query
from webapp.fair_use.quotas import DISK_FULL, disk_is_full
from webapp.jobs.availability import availability, obstacle, queue_obstacle
from webapp.jobs.steps import topic
from webapp.models import Job, Step
from webapp.notifications import notifications

GONE = "gone"
_CHUNKS_AN_UPDATE = 4
_MOMENT = timedelta(seconds=0.5)

Update = dict[str, Any]


def describe(job: Job) -> Update:
    running = job.state == Job.State.RUNNING
    seconds_left = None
    if running and job.started_at and job.done_words:
        pace = (timezone.now() - job.started_at).total_seconds() / job.done_words
        seconds_left = round(pace * max(job.total_words - job.done_words, 0))
    return {
        "state": job.state,
        "error": job.error or None,
        "waiting": _obstacle(job) if running else None,
        "predictor": job.choices.get("predictor"),
        "readers": job.options.readers,
        "model": job.model_version or None,
        "done_words": job.done_words,
        "total_words": job.total_words,
        "seconds_left": seconds_left,
        "expires_at": job.expires_at.isoformat(timespec="seconds"),
    }


def _obstacle(job: Job) -> str | None:
    if job.kind != Job.Kind.TABLE and job.queued_at and timezone.now() - job.queued_at < _MOMENT:
        return None  # Most pastes are done by then, and need not pay for the look.
    if disk_is_full():
        return DISK_FULL
    return obstacle(availability(job.options.predictor)) or queue_obstacle() or None


def read_progress(job_id: int) -> Update:
    """The job's state, without any of its results. `last` says that nothing more will come."""
    job = Job.kept().filter(pk=job_id).first()
    if job is None:
        return {"state": GONE, "error": "This result has been deleted.", "chunks": [], "last": True}
    return describe(job) | {
        "fault": job.fault or None,
        "language": job.language or None,
        "tier": job.model_tiers.get(job.language),
        "tiers": job.model_tiers,
        "fields": job.model_fields,
        "detected": not job.options.language,
        "stand_in": job.stand_in,
        "chunks": [],
        "last": job.state != Job.State.RUNNING,
    }


def read_update(job_id: int, after: int) -> Update:
    """The job's state, and a paste's next chunks after number `after`, in order and gapless."""
    # The job is read first, so a state of "done" is never newer than the chunks.
    update = read_progress(job_id)
    if update.get("language"):  # Only a paste has one, from its first chunk on.
        for step in _chunks(job_id).filter(number__gt=after)[:_CHUNKS_AN_UPDATE]:
            if not step.done:
                break
            words = Result.from_bytes(step.data).records()
            update["chunks"].append({"number": step.number, "words": words})
    return update | {"last": update["last"] and len(update["chunks"]) < _CHUNKS_AN_UPDATE}


def read_result(job_id: int) -> Result:
    """The whole result of a paste that is done."""
    return Result.joined(map(Result.from_bytes, _chunks(job_id).values_list("data", flat=True)))


def _chunks(job_id: int) -> QuerySet[Step]:
    return Step.objects.filter(job_id=job_id, kind=Step.Kind.SCORE).order_by("number")


async def watch(
    job_id: int, after: int = 0, read: Callable[[int, int], Update] = read_update
) -> AsyncGenerator[Update, None]:
    """Updates until the last. Reading waits for the caller, so a slow client loses nothing."""
    async with notifications(topic(job_id)) as next_notification:
        previous: Update | None = None
        while True:
            update = await patient_query(read, job_id, after)
            if update != previous:
                yield update
            if update["last"]:
                return
            previous, after = update | {"chunks": []}, after + len(update["chunks"])
            if len(update["chunks"]) < _CHUNKS_AN_UPDATE:
                await next_notification()
