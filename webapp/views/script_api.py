"""The JSON endpoints that the pages' scripts use. They are no part of the public API."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import replace

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from webapp.classroom import rooms
from webapp.classroom.state import read_state
from webapp.database import query
from webapp.display.scored_text import page_update
from webapp.display.site_model import site_predictors
from webapp.fair_use.clients import client_of
from webapp.jobs import pastes, steps
from webapp.jobs.answers import choose_model, explain_word
from webapp.jobs.availability import availability, obstacle
from webapp.jobs.updates import Update, watch
from webapp.models import printable
from webapp.views.forms import ResumeForm
from webapp.views.json_endpoints import new_api
from webapp.views.lookups import find_job, find_room
from webapp.views.schemas import PasteRequest, Picks, WhyRequest

api = new_api("scripts", openapi_url=None)

_FIRST_CHUNK_SECONDS = 1.0


@api.get("/status")
async def status(request: HttpRequest) -> JsonResponse:
    reports = await query(lambda: {name: availability(name) for name in site_predictors()})
    return JsonResponse({name: {**r, "obstacle": obstacle(r)} for name, r in reports.items()})


@api.post("/pastes")
async def paste(request: HttpRequest, body: PasteRequest) -> JsonResponse:
    """A new paste's address and its first chunk, which is here sooner than a socket could open."""
    job = pastes.new_paste(body.text, body.options())

    def submit() -> None:
        if body.replaces:
            steps.abandon(printable(body.replaces.rpartition("/")[2]))
        choose_model(job, stand_in=True)
        sizes = pastes.AT_ONCE if body.whole else pastes.STREAMED
        pastes.submit(job, body.text, client_of(request), sizes)

    update: Update | None = None
    with pastes.waited_for(body.text):
        await query(submit)
        with suppress(TimeoutError):
            async with (
                asyncio.timeout(_FIRST_CHUNK_SECONDS),
                aclosing(watch(job.pk, 0, page_update)) as updates,
            ):
                async for update in updates:
                    if update["chunks"] or update.get("waiting"):
                        break
    return JsonResponse({"url": reverse("result", args=[job.token]), "update": update}, status=201)


@api.get("/r/{slug:token}/updates")
async def job_updates(request: HttpRequest, token: str) -> JsonResponse:
    after = ResumeForm(request.GET).lenient("after")
    return JsonResponse(await query(lambda: page_update(find_job(token).pk, after)))


@api.post("/why")
async def why(request: HttpRequest, body: WhyRequest) -> JsonResponse:
    options = replace(body.options(), predictor=site_predictors()[-1])  # The quickest.
    explanation = await explain_word(body.text, body.word, options, client_of(request))
    return JsonResponse({**explanation, "predictor": options.predictor})


@api.get("/rooms/{slug:code}/updates")
async def room_updates(request: HttpRequest, code: str) -> JsonResponse:
    room = await query(find_room, code, client := client_of(request))
    return JsonResponse(await query(read_state, room.pk, rooms.lectures(client, room)))


@api.post("/rooms/{slug:code}/picks")
async def picks(request: HttpRequest, code: str, body: Picks) -> HttpResponse:
    room = await query(find_room, code, client := client_of(request))
    await query(rooms.pick, room.pk, client, body.round, body.picks)
    return HttpResponse(status=204)
