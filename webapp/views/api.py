"""`POST /api/v1/predict`, and the API's description."""

import asyncio
from contextlib import aclosing

from channels.db import database_sync_to_async
from django.http import HttpRequest, JsonResponse

from predictor import LANGUAGES, ModelUnavailableError
from webapp.jobs import pastes, steps
from webapp.jobs.availability import availability, obstacle
from webapp.jobs.updates import watch
from webapp.models import Job
from webapp.views.endpoints import endpoint, error, paste_fields
from webapp.views.openapi import openapi

_STATUS = {Job.Fault.INPUT: 400, Job.Fault.UNAVAILABLE: 503}


@endpoint("POST")
async def predict(request: HttpRequest) -> JsonResponse:
    """Runs as a job like any paste, which is deleted as soon as it has been answered."""
    text, language, predictor = paste_fields(request)
    job = pastes.new_paste(text, language, predictor)
    await database_sync_to_async(_submit)(job, text)
    try:
        words = []
        async with aclosing(watch(job.pk)) as updates:
            async for update in updates:
                if update.get("waiting"):
                    raise ModelUnavailableError(update["waiting"])
                words += [word for chunk in update["chunks"] for word in chunk["words"]]
    finally:
        await asyncio.shield(database_sync_to_async(steps.delete)(job.pk))
    if update["state"] != Job.State.DONE:
        return error(_STATUS.get(update.get("fault", ""), 500), update["error"])
    code = update["language"]
    return JsonResponse(
        {"language": code, "tier": LANGUAGES[code].tier, "model": update["model"], "words": words}
    )


def _submit(job: Job, text: str) -> None:
    if reason := obstacle(availability(job.predictor)):
        raise ModelUnavailableError(reason)
    pastes.submit(job, text, pastes.AT_ONCE)


@endpoint("GET")
def description(request: HttpRequest) -> JsonResponse:
    return JsonResponse(openapi())
