"""Scores a text for a caller that waits for all of it, and keeps nothing."""

import asyncio
from contextlib import aclosing, suppress

from predictor import DwellmapError, InputError, ModelUnavailableError
from webapp.database import UNREACHABLE, query
from webapp.fair_use.clients import Client
from webapp.jobs import pastes, steps
from webapp.jobs.availability import availability, obstacle
from webapp.jobs.updates import Update, watch
from webapp.models import Job

_STAND_IN = "forest"
_ERRORS = {Job.Fault.INPUT: InputError, Job.Fault.UNAVAILABLE: ModelUnavailableError}


def choose_model(job: Job, stand_in: bool) -> str:
    """Settle which predictor scores the job, and return what is in its way.

    Unlike the API, pages let the forest stand in for an adapter that is not there, and say so.
    """
    report = availability(job.predictor)
    missing = report["state"] in ("downloading", "compiling", "unavailable")
    if stand_in and missing and not obstacle(other := availability(_STAND_IN)):
        job.predictor, job.stand_in, report = _STAND_IN, True, other
    return obstacle(report)


async def answer(
    job: Job, text: str, client: Client, *, stand_in: bool = False, plan: object = pastes.AT_ONCE
) -> Update:
    """The job's last update, with all its `words`."""

    def submit() -> None:
        if reason := choose_model(job, stand_in):
            raise ModelUnavailableError(reason)
        pastes.submit(job, text, client, plan)

    words = []
    submitting = asyncio.ensure_future(query(submit))
    try:
        with pastes.waited_for(text):
            await asyncio.shield(submitting)
            async with aclosing(watch(job.pk)) as updates:
                async for update in updates:
                    if update.get("waiting"):
                        raise ModelUnavailableError(update["waiting"])
                    words += [word for chunk in update["chunks"] for word in chunk["words"]]
    finally:
        await asyncio.shield(_forget(job, submitting))
    if update["state"] != Job.State.DONE:
        raise _ERRORS.get(update.get("fault", ""), DwellmapError)(update["error"])
    return update | {"words": words, "chunks": []}


async def _forget(job: Job, submitting: asyncio.Future[None]) -> None:
    await asyncio.wait([submitting])
    if not submitting.exception():
        with suppress(*UNREACHABLE):  # It expires within minutes anyway.
            await query(lambda: steps.delete(job.pk, at_once=False))
