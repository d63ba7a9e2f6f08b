"""The paste page, and what its form can be sent to."""

import io
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from predictor import LANGUAGES, DwellmapError
from predictor.tables import FORMATS, word_table
from webapp.display.scored_text import ScoredText
from webapp.examples import EXAMPLES
from webapp.fair_use.clients import client_of
from webapp.jobs import pastes, steps
from webapp.jobs.answers import choose_model
from webapp.jobs.updates import read_progress, read_result
from webapp.models import Job, unpack
from webapp.views.error_responses import ErrorResponse, error_response, form_page
from webapp.views.forms import ScaleForm, TextForm
from webapp.views.lookups import find_job
from webapp.views.scoring import score_example, score_form


@require_http_methods(["GET", "HEAD", "POST"])
async def home(request: HttpRequest) -> HttpResponse:
    """The paste page. A post is its form as a browser without scripts sends it."""
    if request.method != "POST":
        form = TextForm.filled(EXAMPLES.get(request.GET.get("example", ""), EXAMPLES["en"]))
        return await sync_to_async(_page)(request, form, await score_example(form))
    form, scale = TextForm(request.POST), ScaleForm(request.POST).lenient("measure")
    try:
        scored = await score_form(form, client_of(request), scale)
    except DwellmapError as error:
        return await sync_to_async(_page)(request, form, None, error_response(error))
    return await sync_to_async(_page)(request, form, scored, measure=scale)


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
    text, scored = unpack(job.paste.text), None
    if job.state == Job.State.DONE:
        scored = ScoredText(text, read_result(job.pk), read_progress(job.pk))
    return _page(request, TextForm.filled(text, **job.choices), scored, job=job, problem=job.error)


def _page(
    request: HttpRequest,
    form: TextForm,
    scored: ScoredText | None,
    error: ErrorResponse | None = None,
    **more: Any,
) -> HttpResponse:
    examples = [(LANGUAGES[code], text) for code, text in EXAMPLES.items()]
    context = {"form": form, "scored": scored, "examples": examples, **more}
    return form_page(request, "paste.html", context, error)


@require_POST
def share(request: HttpRequest) -> HttpResponse:
    """Give a paste a page. Only then is it kept for more than minutes."""
    text, options = TextForm(request.POST).request()
    job = pastes.new_paste(text, options)
    job.shared, job.expires_at = True, steps.expiry(settings.KEEP_PASTE_HOURS)
    choose_model(job, stand_in=True)
    pastes.submit(job, text, client_of(request))
    url = reverse("result", args=[job.token])
    if "text/html" in request.headers.get("Accept", ""):
        return redirect(url)
    return JsonResponse({"url": url, "expires_at": job.expires_at}, status=201)


@require_POST
async def as_csv(request: HttpRequest) -> HttpResponse:
    scored = await score_form(TextForm(request.POST), client_of(request))
    about = (scored.update[name] for name in ("fields", "model", "readers"))
    columns, rows = word_table(scored.result, *about)
    await sync_to_async(FORMATS["csv"].write)(columns, rows, file := io.BytesIO())
    named = {"Content-Disposition": 'attachment; filename="dwellmap.csv"'}
    return HttpResponse(file.getvalue(), FORMATS["csv"].media_type, headers=named)


@require_POST
def delete(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token)
    steps.delete(job.pk)
    return redirect(f"{reverse('upload')}?deleted" if job.kind == Job.Kind.TABLE else "home")
