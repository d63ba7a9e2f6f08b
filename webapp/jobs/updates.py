"""What a client is told of a job. Sockets, polling and the API all read it from here."""

from collections.abc import AsyncGenerator, Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from webapp.database import patient_query
from webapp.fair_use.quotas import DISK_FULL, disk_is_full
from webapp.hints import hints
from webapp.jobs.availability import availability, obstacle, queue_obstacle
from webapp.jobs.steps import topic
from webapp.models import Job, Step, unpack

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
        "predictor": job.predictor or None,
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
    return obstacle(availability(job.predictor)) or queue_obstacle() or None


def read_update(job_id: int, after: int) -> Update:
    """The job's state, and a paste's next chunks after number `after`, in order and gapless.

    `last` says that nothing more will come.
    """
    # The job is read first, so a state of "done" is never newer than the chunks.
    job = Job.kept().filter(pk=job_id).first()
    if job is None:
        return {"state": GONE, "error": "This result has been deleted.", "chunks": [], "last": True}
    chunks = []
    if job.kind != Job.Kind.TABLE and job.language:
        following = job.steps.filter(kind=Step.Kind.SCORE, number__gt=after).order_by("number")
        for step in following[:_CHUNKS_AN_UPDATE]:
            if not step.done:
                break
            chunks.append({"number": step.number, "words": unpack(step.data)})
    return describe(job) | {
        "fault": job.fault or None,
        "language": job.language or None,
        "detected": not job.chosen_language,
        "stand_in": job.stand_in,
        "chunks": chunks,
        "last": job.state != Job.State.RUNNING and len(chunks) < _CHUNKS_AN_UPDATE,
    }


def all_words(job_id: int) -> list[dict[str, Any]]:
    """Of a paste that is done."""
    chunks = Step.objects.filter(job_id=job_id, kind=Step.Kind.SCORE).order_by("number")
    return [word for data in chunks.values_list("data", flat=True) for word in unpack(data)]


async def watch(
    job_id: int, after: int = 0, read: Callable[[int, int], Update] = read_update
) -> AsyncGenerator[Update, None]:
    """Updates until the last. Reading waits for the caller, so a slow client loses nothing."""
    async with hints(topic(job_id)) as next_hint:
        previous: Update | None = None
        while True:
            update = await patient_query(read, job_id, after)
            if update != previous:
                yield update
            if update["last"]:
                return
            previous, after = update | {"chunks": []}, after + len(update["chunks"])
            if len(update["chunks"]) < _CHUNKS_AN_UPDATE:
                await next_hint()
