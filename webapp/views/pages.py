"""The paste page, the model card, and what the page's scripts ask for."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from predictor import LANGUAGES, PREDICTORS, ModelUnavailableError
from predictor.languages import TIER_NOTES
from predictor.models.card import model_card as read_card
from webapp.examples import EXAMPLES
from webapp.jobs import pastes, steps
from webapp.jobs.availability import availability, obstacle
from webapp.jobs.updates import read_update
from webapp.models import Job, unpack
from webapp.views.endpoints import endpoint, error, find_job, paste_fields, whole_number

_STAND_IN = "forest"


def page_context() -> dict[str, Any]:
    """What every page with a language menu or a heatmap needs."""
    languages = {
        code: asdict(language) | {"note": TIER_NOTES[language.tier]}
        for code, language in LANGUAGES.items()
    }
    return {
        "languages": languages,
        "predictors": PREDICTORS,
        "paste_hours": settings.KEEP_PASTE_HOURS,
        "upload_hours": settings.KEEP_UPLOAD_HOURS,
        "max_characters": settings.MAX_PASTE_CHARACTERS,
        "limits": settings.UPLOAD_LIMITS,
    }


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "paste.html", page_context() | {"examples": EXAMPLES})


@require_safe
def result(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token)
    context = page_context() | {"job": job}
    if job.kind == Job.Kind.PASTE:
        context |= {"examples": EXAMPLES, "pasted": unpack(job.paste.text)}
        return render(request, "paste.html", context)
    if job.state == Job.State.DRAFT:
        return redirect("columns", token)
    return render(request, "table.html", context)


@endpoint("POST")
def paste(request: HttpRequest) -> JsonResponse:
    """Unlike the API, the page lets the forest stand in for the adapter, and says so."""
    text, language, predictor = paste_fields(request)
    job = pastes.new_paste(text, language, predictor)
    state = availability(job.predictor)["state"]
    if state in ("downloading", "unavailable") and not obstacle(availability(_STAND_IN)):
        job.predictor, job.stand_in = _STAND_IN, True
    pastes.submit(job, text)
    return JsonResponse({"url": reverse("result", args=[job.token])}, status=201)


@endpoint("GET")
def updates(request: HttpRequest, token: str) -> JsonResponse:
    return JsonResponse(read_update(find_job(token).pk, whole_number(request.GET.get("after"))))


@require_POST
def delete(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token)
    steps.delete(job.pk)
    return redirect("home" if job.kind == Job.Kind.PASTE else "upload")


@endpoint("GET")
def status(request: HttpRequest) -> JsonResponse:
    reports = {name: availability(name) for name in PREDICTORS}
    return JsonResponse({name: {**r, "obstacle": obstacle(r)} for name, r in reports.items()})


@require_safe
def model_card(request: HttpRequest) -> HttpResponse:
    cards = []
    for name in PREDICTORS:
        try:
            cards.append(read_card(name, settings.MODEL_DIR))
        except ModelUnavailableError:
            continue
    context = {"cards": cards, "tiers": TIER_NOTES, "shipped": not settings.MODEL_DIR}
    return render(request, "model.html", page_context() | context)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return error(400, "This host name is not among the site's DWELLMAP_ALLOWED_HOSTS.")
    return error(400, "The request is malformed, or its form is too large.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/") or not request.accepts("text/html"):
        return error(404, "There is nothing here. A result may have expired or been deleted.")
    return render(request, "404.html", page_context(), status=404)
