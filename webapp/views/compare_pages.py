"""Two texts side by side, on their own or as a lesson."""

import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_http_methods

from predictor import PREDICTORS, DwellmapError
from predictor.heatmap import DEFAULT_SCALE
from webapp.classroom.lessons import LESSONS
from webapp.display.comparison import MAX_CHARACTERS, compare
from webapp.display.scored_text import ScoredText
from webapp.fair_use.clients import client_of
from webapp.views.error_responses import error_response, form_page
from webapp.views.forms import ScaleForm, TextForm
from webapp.views.scoring import score_example, score_form

_SIDES = ("1", "2")
"""What follows the names of each text's fields."""
_EDIT = (
    "The committee will endeavour to commence negotiations subsequent to the election.",
    "The committee will try to start talks after the election.",
)


@require_http_methods(["GET", "HEAD", "POST"])
async def page(request: HttpRequest, lesson: str | None = None) -> HttpResponse:
    """The comparison page. Its script posts the same form, and asks for the comparison alone."""
    context: dict[str, Any] = _lesson(lesson) if lesson else {"measure": DEFAULT_SCALE}
    sides: list[ScoredText | None] = []
    failure = None
    if request.method == "POST":
        forms, client = _posted(request.POST), client_of(request)
        context["measure"] = scale = ScaleForm(request.POST).lenient("measure")
        try:
            sides += await asyncio.gather(
                *(score_form(form, client, scale, MAX_CHARACTERS) for form in forms)
            )
        except DwellmapError as error:
            if "part" in request.GET:
                raise
            failure = error_response(error)
    else:
        texts = LESSONS[lesson].texts if lesson else _EDIT
        codes = LESSONS[lesson].languages if lesson else ("", "")
        forms = [
            TextForm.filled(text, side, language=code)
            for text, side, code in zip(texts, _SIDES, codes, strict=True)
        ]
        sides += [await score_example(form, context["measure"]) for form in forms]

    def respond() -> HttpResponse:
        found = [side for side in sides if side]
        more = {
            "forms": forms,
            "comparison": compare(*found) if len(found) == 2 else None,
            "posted": request.method == "POST",
        }
        template = "parts/comparison.html" if "part" in request.GET else "compare.html"
        return form_page(request, template, context | more, failure)

    return await sync_to_async(respond)()


def _lesson(name: str) -> dict[str, Any]:
    if name not in LESSONS:
        raise Http404
    order = [None, *LESSONS, None]
    number = order.index(name)
    around = {"previous": order[number - 1], "next": order[number + 1]}
    place = {"number": number, "lessons": len(LESSONS), **around}
    return {"lesson": LESSONS[name], "measure": LESSONS[name].measure, **place}


def _posted(data: QueryDict) -> list[TextForm]:
    """The two sides' forms. One text may be sent, to be edited or scored by both predictors."""
    if "text" not in data and "predictors" not in data:
        return [TextForm(data, side) for side in _SIDES]
    sent = TextForm(data, "" if "text" in data else _SIDES[0])
    values = {field.name: field.value() for field in sent}
    changes = [{"predictor": name} if "predictors" in data else {} for name in PREDICTORS]
    return [
        TextForm.filled(suffix=side, **values | change)
        for side, change in zip(_SIDES, changes, strict=False)
    ]
