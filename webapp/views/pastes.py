"""The paste page, what its scripts ask for, and the same as plain forms."""

import asyncio
import io
from contextlib import aclosing, suppress
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from predictor import LANGUAGES, DwellmapError, InputError
from predictor.tables.output import WORD_COLUMNS, word_rows
from predictor.tables.writing import FORMATS
from webapp.database import query
from webapp.display.results import Shown, page_update
from webapp.examples import EXAMPLES
from webapp.fair_use.clients import Client, client_of
from webapp.jobs import pastes, steps
from webapp.jobs.answers import answer, choose_model
from webapp.jobs.updates import Update, all_words, read_update, watch
from webapp.models import Job, printable, unpack
from webapp.views.endpoints import endpoint, find_job, paste_fields, whole_number
from webapp.views.refusals import Refusal, form_page, refusal_for
from webapp.views.scoring import Choice, chosen_measure, scored, scored_example

_FIRST_CHUNK_SECONDS = 1.0


@endpoint("GET", "HEAD", "POST")
async def home(request: HttpRequest) -> HttpResponse:
    """A post is the form as a browser without scripts sends it."""
    if request.method != "POST":
        example = request.GET.get("example", "")
        choice = Choice(EXAMPLES.get(example, EXAMPLES["en"]))
        return await sync_to_async(_page)(request, choice, await scored_example(choice))
    choice, measure = Choice.posted(request.POST), chosen_measure(request.POST)
    try:
        shown = await scored(choice, client_of(request), measure)
    except DwellmapError as error:
        return await sync_to_async(_page)(request, choice, None, refusal_for(error))
    return await sync_to_async(_page)(request, choice, shown, measure=measure)


@require_safe
def result(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token)
    if job.kind == Job.Kind.TABLE:
        is_draft = job.state == Job.State.DRAFT
        return (
            redirect("columns", token) if is_draft else render(request, "table.html", {"job": job})
        )
    if not job.shared:
        raise Http404
    choice, shown = Choice(unpack(job.paste.text), job.chosen_language, job.predictor), None
    if job.state == Job.State.DONE:
        shown = Shown(choice.text, read_update(job.pk, 0) | {"words": all_words(job.pk)})
    return _page(request, choice, shown, job=job, problem=job.error)


def _page(
    request: HttpRequest,
    choice: Choice,
    shown: Shown | None,
    refusal: Refusal | None = None,
    **more: Any,
) -> HttpResponse:
    examples = [(LANGUAGES[code], text) for code, text in EXAMPLES.items()]
    context = {"choice": choice, "shown": shown, "examples": examples, **more}
    return form_page(request, "paste.html", context, refusal)


@endpoint("POST")
async def paste(request: HttpRequest) -> JsonResponse:
    """Answers with the first chunk, which is sooner than a socket could open.

    `replaces` is the address of the paste that this one makes stale. `whole` asks for large
    chunks, so that a text which is being typed changes colour in one step.
    """
    body = paste_fields(request, replaces=str, whole=bool)
    job = pastes.new_paste(body["text"], body.get("language"), body.get("predictor"))

    def submit() -> None:
        if stale := body.get("replaces"):
            steps.abandon(printable(stale.rpartition("/")[2]))
        _submit(job, body["text"], client_of(request), bool(body.get("whole")))

    update: Update | None = None
    with pastes.waited_for(body["text"]):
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


def _submit(job: Job, text: str, client: Client, whole: bool = False) -> None:
    choose_model(job, stand_in=True)
    pastes.submit(job, text, client, pastes.AT_ONCE if whole else pastes.STREAMED)


@endpoint("GET")
async def updates(request: HttpRequest, token: str) -> JsonResponse:
    after = whole_number(request.GET.get("after"))
    return JsonResponse(await query(lambda: page_update(find_job(token).pk, after)))


@endpoint("POST")
async def why(request: HttpRequest) -> JsonResponse:
    body = paste_fields(request, start=int)
    if body.get("start") is None:
        raise InputError("Say where the word starts.")
    job = pastes.new_paste(body["text"], body.get("language"), "forest")
    job.kind = Job.Kind.WHY
    update = await answer(job, body["text"], client_of(request), plan=body["start"])
    return JsonResponse(update["words"][0])


@endpoint("POST")
def share(request: HttpRequest) -> HttpResponse:
    """The one way in which a paste gets a page, and is kept for more than minutes."""
    choice = Choice.posted(request.POST)
    job = choice.job()
    job.shared, job.expires_at = True, steps.expiry(settings.KEEP_PASTE_HOURS)
    _submit(job, choice.text, client_of(request))
    url = reverse("result", args=[job.token])
    if "text/html" in request.headers.get("Accept", ""):
        return redirect(url)
    return JsonResponse({"url": url, "expires_at": job.expires_at}, status=201)


@endpoint("POST")
async def as_csv(request: HttpRequest) -> HttpResponse:
    update = (await scored(Choice.posted(request.POST), client_of(request))).update
    file, rows = io.BytesIO(), word_rows(update["words"], update["language"], update["model"])
    await sync_to_async(FORMATS["csv"].write)(WORD_COLUMNS, rows, file)
    named = {"Content-Disposition": 'attachment; filename="dwellmap.csv"'}
    return HttpResponse(file.getvalue(), FORMATS["csv"].media_type, headers=named)


@require_POST
def delete(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token)
    steps.delete(job.pk)
    return redirect("upload" if job.kind == Job.Kind.TABLE else "home")
