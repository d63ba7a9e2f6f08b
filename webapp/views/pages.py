"""The site on itself: how accurate it is, what it keeps, and whether it is ready."""

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from predictor import PREDICTORS, ModelUnavailableError
from predictor.languages import TIER_NOTES
from predictor.models.card import model_card as read_card
from webapp.database import query
from webapp.jobs.availability import availability, obstacle
from webapp.monitoring import not_ready
from webapp.views.endpoints import endpoint


@endpoint("GET")
async def status(request: HttpRequest) -> JsonResponse:
    reports = await query(lambda: {name: availability(name) for name in PREDICTORS})
    return JsonResponse({name: {**r, "obstacle": obstacle(r)} for name, r in reports.items()})


@endpoint("GET", "HEAD")
async def live(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", "text/plain")


@endpoint("GET", "HEAD")
async def ready(request: HttpRequest) -> HttpResponse:
    reason = await query(not_ready)
    return HttpResponse(reason or "ok", "text/plain", 503 if reason else 200)


@require_safe
def model_card(request: HttpRequest) -> HttpResponse:
    cards = []
    for name in PREDICTORS:
        try:
            cards.append(read_card(name, settings.MODEL_DIR))
        except ModelUnavailableError:
            continue
    context = {"cards": cards, "tiers": TIER_NOTES, "shipped": not settings.MODEL_DIR}
    return render(request, "model.html", context)


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "privacy.html", {"overwrites": connection.vendor == "sqlite"})
