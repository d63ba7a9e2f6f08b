"""The site on itself: how accurate it is, and what it keeps."""

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from predictor import TIER_NOTES
from predictor.models import CORPORA, PAPERS, SOURCES
from webapp.display.site_model import read_cards


@require_safe
def model_card(request: HttpRequest) -> HttpResponse:
    credit = {"papers": PAPERS, "data": CORPORA | SOURCES, "shipped": not settings.MODEL_DIR}
    return render(request, "model.html", {"cards": read_cards(), "tiers": TIER_NOTES, **credit})


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "privacy.html", {"overwrites": connection.vendor == "sqlite"})
