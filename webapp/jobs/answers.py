"""Jobs for a caller that waits for the whole answer. Nothing of them is kept."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from predictor import DwellmapError, InputError, ModelUnavailableError, Options, Result
from predictor.models import Explanation
from webapp.database import UNREACHABLE, query
from webapp.fair_use.clients import Client
from webapp.jobs import explanations, pastes, steps
from webapp.jobs.availability import availability, obstacle
from webapp.jobs.updates import Update, read_progress, read_result, watch
from webapp.models import Job

Answer = TypeVar("Answer")

_STAND_IN = "forest"
_ERRORS = {Job.Fault.INPUT: InputError, Job.Fault.UNAVAILABLE: ModelUnavailableError}


def choose_model(job: Job, stand_in: bool) -> str:
    """Settle which predictor scores the job, and return what is in its way.

    Unlike the API, pages let the forest stand in for an adapter that is not there, and say so.
    """
    report = availability(job.options.predictor)
    missing = report["state"] in ("downloading", "compiling", "unavailable")
    if stand_in and missing and not obstacle(other := availability(_STAND_IN)):
        job.options, job.stand_in, report = replace(job.options, predictor=_STAND_IN), True, other
    return obstacle(report)


async def score_text(
    text: str, options: Options, client: Client, *, stand_in: bool = False
) -> tuple[Result, Update]:
    """A text's result, and its job's last update, which says who scored it."""
    job = pastes.new_paste(text, options)
    submit = partial(pastes.submit, job, text, client, pastes.AT_ONCE)
    return await _answered(job, text, stand_in, submit, read_result)


async def explain_word(text: str, word: int, options: Options, client: Client) -> Explanation:
    job = pastes.new_paste(text, options)
    submit = partial(explanations.submit, job, text, client, word)
    return (await _answered(job, text, False, submit, explanations.read_explanation))[0]


async def _answered(
    job: Job, text: str, stand_in: bool, submit: Callable[[], None], read: Callable[[int], Answer]
) -> tuple[Answer, Update]:
    """What `read` gives once the job is done, and its last update. The job is then deleted."""

    def submit_if_possible() -> None:
        if reason := choose_model(job, stand_in):
            raise ModelUnavailableError(reason)
        submit()

    def progress(job_id: int, after: int) -> Update:
        update = read_progress(job_id)
        return update | {"answer": read(job_id)} if update["state"] == Job.State.DONE else update

    submitting = asyncio.ensure_future(query(submit_if_possible))
    try:
        with pastes.waited_for(text):
            await asyncio.shield(submitting)
            async with aclosing(watch(job.pk, read=progress)) as updates:
                async for update in updates:
                    if update.get("waiting"):
                        raise ModelUnavailableError(update["waiting"])
    finally:
        await asyncio.shield(_forget(job, submitting))
    if update["state"] != Job.State.DONE:
        raise _ERRORS.get(update.get("fault", ""), DwellmapError)(update["error"])
    return update.pop("answer"), update


async def _forget(job: Job, submitting: asyncio.Future[None]) -> None:
    await asyncio.wait([submitting])
    if not submitting.exception():
        with suppress(*UNREACHABLE):  # It expires within minutes anyway.
            await query(lambda: steps.delete(job.pk, at_once=False))
