"""The pages of an upload: choosing a file, checking its columns, and browsing its results."""

import json
from collections.abc import Generator
from itertools import accumulate, pairwise

from asgiref.sync import sync_to_async
from django.core.paginator import Paginator
from django.db.models import F
from django.db.models.functions import Greatest
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from predictor import LANGUAGES, InputError, Result
from predictor.heatmap import with_heat
from predictor.runtime import interruptible
from predictor.tables import FORMATS, IGNORED, PLOT_POINTS, ROLES
from webapp.display import plots
from webapp.fair_use.clients import client_of
from webapp.jobs import steps, uploads
from webapp.jobs.downloads import streamed
from webapp.models import Job, TableText, unpack, unpack_first
from webapp.views.forms import ColumnsForm, UploadForm
from webapp.views.lookups import find_job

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
            sent = await sync_to_async(lambda: UploadForm(request.POST, request.FILES).checked())()
            async with uploads.stored(sent["file"], client_of(request), sent["sheet"]) as job:
                return redirect("columns", job.token)
        except InputError as error:
            problem = str(error)
    context = {"problem": problem}
    return render(request, "upload.html", context, status=400 if problem else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def columns(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token, Job.Kind.TABLE)
    form, problem = ColumnsForm({"role": job.upload.roles, **job.choices}), None
    if request.method == "POST":
        form = ColumnsForm(request.POST)
        try:
            sent = form.checked()
            uploads.start(job, client_of(request), sent["role"], sent["options"])
            return redirect("result", token)
        except InputError as error:
            problem = str(error)
    header, *rows = unpack(job.upload.preview)
    context = {
        "job": job,
        "form": form,
        "problem": problem,
        "columns": list(
            zip(header, [*form["role"].value(), *[IGNORED] * len(header)], strict=False)
        ),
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


@require_safe
def text(request: HttpRequest, token: str, number: int) -> HttpResponseBase:
    """One text of a table, in the shape that the heatmap draws."""
    scored = find_job(token, Job.Kind.TABLE).texts.filter(number=number).first()
    if scored is None or not scored.language:
        raise Http404
    return StreamingHttpResponse(streamed(_text_json(scored)), content_type="application/json")


def _text_json(scored: TableText) -> Generator[bytes, None, None]:
    """A text's JSON in parts, as it may be a whole book."""
    result = Result.from_bytes(scored.result)
    texts, languages = result["text"], result.word_languages()
    gaps = [
        "\n" if following != code else " " * (LANGUAGES[code].segmenter == "spaces")
        for code, following in pairwise(languages)
    ]
    spaced = [word + gap for word, gap in zip(texts, [*gaps, ""], strict=True)]
    starts = [*accumulate(map(len, spaced[:-1]), initial=0)]
    ends = [start + len(word) for start, word in zip(starts, texts, strict=True)]
    result.columns |= {"start": starts, "end": ends}
    about = json.dumps(
        {"label": scored.label, "language": result.language, "text": "".join(spaced)}
    )
    yield f'{about[:-1]}, "words": ['.encode()
    for first in interruptible(range(0, len(texts), _WORDS_A_PART)):
        words = with_heat(result.records(slice(first, first + _WORDS_A_PART)))
        yield b"," * bool(first) + json.dumps(words)[1:-1].encode()
    yield b"]}"


@require_safe
def insights(request: HttpRequest, token: str) -> HttpResponse:
    job = find_job(token, Job.Kind.TABLE)
    shown = job.insights.exclude(name__in=["regions", "texts"])
    tables = {it.name.replace("-", "_"): unpack_first(it.records, PLOT_POINTS) for it in shown}
    for row in tables.get("languages", []):
        row |= {"name": LANGUAGES[row["language"]].name, "tier": job.model_tiers[row["language"]]}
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
