"""The parts of an upload's results page: its texts, and its summary."""

import json
from collections.abc import Generator
from itertools import accumulate, pairwise

from django.core.paginator import Paginator
from django.db.models import F, Q
from django.db.models.functions import Greatest
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from predictor import LANGUAGES, MEASURES, Result
from predictor.heatmap import with_heat
from predictor.runtime import interruptible
from predictor.tables import FORMATS, PLOT_POINTS
from webapp.display import plots
from webapp.jobs.downloads import streamed
from webapp.jobs.stored_tables import decisions_of
from webapp.models import Job, TableText, printable, unpack_first
from webapp.views.lookups import find_job

_TEXTS_A_PAGE = 10
_SHOWN_FLAGS = 200
_WORDS_A_PART = 200
_ORDERS = {
    "file": F("number").asc(),
    "slowest": F("expected_ms").desc(),
    "quickest": F("expected_ms").asc(),
    "per-word": (F("expected_ms") / Greatest(F("words"), 1)).desc(),
}


@require_safe
def texts(request: HttpRequest, token: str) -> HttpResponse:
    order = _ORDERS.get(request.GET.get("order", ""), _ORDERS["file"])
    scored = find_job(token, Job.Kind.TABLE).texts.defer("result").order_by(order, "number")
    if wanted := printable(request.GET.get("find", "")).strip()[:200]:
        scored = scored.filter(Q(label__icontains=wanted) | Q(opening__icontains=wanted))
    page = Paginator(scored, _TEXTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "parts/texts.html", {"page": page, "wanted": wanted})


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
    languages = [
        row | {"name": LANGUAGES[row["language"]].name, "tier": job.model_tiers[row["language"]]}
        for row in tables.pop("languages", [])
    ]
    fit = tables.get("fit", [])[::2]
    for row, length in zip(fit, tables.get("fit", [])[1::2], strict=True):
        measure = MEASURES[row.get("measure", "trt_ms")]
        row |= {"of": measure, "mae": row.get("mae", row["mae_ms"]), "length": length}
    context = {
        **tables,
        "job": job,
        "decisions": decisions_of(job),
        "scored_languages": languages,
        "confounds": tables.get("confounds", [])[:_SHOWN_FLAGS],
        "flagged": sum(insight.rows for insight in shown if insight.name == "confounds"),
        "unbalanced": [row for row in tables.get("balance", []) if row["verdict"] == "confound"],
        "fit": fit,
        "plotted": next((row["of"] for row in fit if row["of"].unit == "ms"), None),
        "formats": FORMATS,
        "region_plot": plots.region_plot(tables.get("region_means", [])),
        "fit_plot": plots.fit_plot(tables.get("fit_points", [])),
    }
    return render(request, "parts/insights.html", context)
