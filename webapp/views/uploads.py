"""The pages of an upload: choosing a file, checking its columns, and browsing its results."""

import json
from collections.abc import Generator
from itertools import accumulate, islice

from asgiref.sync import sync_to_async
from django.core.paginator import Paginator
from django.db.models import F
from django.db.models.functions import Greatest
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from predictor import LANGUAGES, InputError
from predictor.scoring import place_words
from predictor.tables.fit import PLOT_POINTS
from predictor.tables.results import Result
from predictor.tables.roles import IGNORED, ROLES
from predictor.tables.writing import FORMATS
from predictor.threads import giving_way
from webapp.display import plots
from webapp.display.scales import with_heat
from webapp.fair_use.clients import client_of
from webapp.jobs import steps, uploads
from webapp.jobs.downloads import streamed
from webapp.models import Job, ScoredText, unpack, unpack_first
from webapp.views.endpoints import endpoint, find_job

_TEXTS_A_PAGE = 10
_SHOWN_ROWS = 15
_WORDS_A_PART = 200
_ORDERS = {
    "file": F("number").asc(),
    "slowest": F("expected_ms").desc(),
    "quickest": F("expected_ms").asc(),
    "per-word": (F("expected_ms") / Greatest(F("words"), 1)).desc(),
}


@require_http_methods(["GET", "HEAD", "POST"])
async def upload(request: HttpRequest) -> HttpResponse:
    problem = None
    if request.method == "POST":
        try:
            file = await sync_to_async(lambda: request.FILES.get("file"))()
            if file is None:
                raise InputError("Choose a file first.")
            async with uploads.stored(file, client_of(request), request.POST.get("sheet")) as job:
                return redirect("columns", job.token)
        except InputError as error:
            problem = str(error)
    context = {"problem": problem}
    return render(request, "upload.html", context, status=400 if problem else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def columns(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token, Job.Kind.TABLE)
    roles, problem = job.upload.roles, None
    if request.method == "POST":
        roles = request.POST.getlist("role")
        try:
            language, predictor = request.POST.get("language"), request.POST.get("predictor")
            uploads.start(job, client_of(request), roles, language, predictor)
            return redirect("result", token)
        except InputError as error:
            problem = str(error)
    header, *rows = unpack(job.upload.preview)
    context = {
        "job": job,
        "choice": {"language": job.chosen_language, "predictor": job.predictor},
        "problem": problem,
        "columns": list(zip(header, [*roles, *[IGNORED] * len(header)], strict=False)),
        "rows": rows,
        "roles": ROLES,
    }
    return render(request, "columns.html", context, status=400 if problem else 200)


@require_POST
def cancel(request: HttpRequest, token: str) -> HttpResponse:
    steps.cancel(find_job(token, Job.Kind.TABLE).pk)
    return redirect("result", token)


@require_safe
def texts(request: HttpRequest, token: str) -> HttpResponse:
    order = _ORDERS.get(request.GET.get("order", ""), _ORDERS["file"])
    scored = find_job(token, Job.Kind.TABLE).texts.defer("result").order_by(order, "number")
    page = Paginator(scored, _TEXTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "parts/texts.html", {"page": page})


@endpoint("GET")
def text(request: HttpRequest, token: str, number: int) -> HttpResponseBase:
    """One text of a table, in the shape that the heatmap draws."""
    scored = find_job(token, Job.Kind.TABLE).texts.filter(number=number).first()
    if scored is None or not scored.language:
        raise Http404
    return StreamingHttpResponse(streamed(_text_json(scored)), content_type="application/json")


def _text_json(scored: ScoredText) -> Generator[bytes, None, None]:
    """In parts, as a text may be a whole book."""
    result = Result.from_bytes(bytes(scored.result))
    gap = " " if LANGUAGES[result.language].segmenter == "spaces" else ""
    starts = accumulate((len(word + gap) for word in result.words), initial=0)
    spans = ((start, start + len(word)) for word, start in zip(result.words, starts, strict=False))
    whole = gap.join(result.words)
    about = json.dumps({"label": scored.label, "language": result.language, "text": whole})
    yield f'{about[:-1]}, "words": ['.encode()
    for first in giving_way(range(0, len(result.words), _WORDS_A_PART)):
        scores = result.scores[first : first + _WORDS_A_PART]
        words = with_heat(list(map(dict, place_words(whole, islice(spans, len(scores)), scores))))
        yield b"," * bool(first) + json.dumps(words)[1:-1].encode()
    yield b"]}"


@require_safe
def insights(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token, Job.Kind.TABLE)
    shown = job.insights.exclude(name__in=["regions", "texts"])
    tables = {it.name.replace("-", "_"): unpack_first(it.records, PLOT_POINTS) for it in shown}
    for row in tables.get("languages", []):
        row["language"] = LANGUAGES[row["language"]]
    context = {
        **tables,
        "flagged": sum(insight.rows for insight in shown if insight.name == "confounds"),
        "job": job,
        "formats": FORMATS,
        "shown": f":{_SHOWN_ROWS}",
        "region_plot": plots.region_plot(tables.get("region_means", [])),
        "fit_plot": plots.fit_plot(tables.get("fit_points", [])),
    }
    return render(request, "parts/insights.html", context)
