"""Two texts side by side, on their own or as a lesson."""

import asyncio
from typing import Any

from asgiref.sync import sync_to_async
from django.http import Http404, HttpRequest, HttpResponse

from predictor import PREDICTORS, DwellmapError
from webapp.classroom.lessons import LESSONS
from webapp.display.comparison import MAX_CHARACTERS, compare
from webapp.display.results import Shown
from webapp.display.scales import DEFAULT_MEASURE
from webapp.fair_use.clients import client_of
from webapp.views.endpoints import endpoint
from webapp.views.refusals import form_page, refusal_for
from webapp.views.scoring import Choice, chosen_measure, scored, scored_example

_EDIT = (
    "The committee will endeavour to commence negotiations subsequent to the election.",
    "The committee will try to start talks after the election.",
)


@endpoint("GET", "HEAD", "POST")
async def page(request: HttpRequest, lesson: str | None = None) -> HttpResponse:
    """The page's script posts the same form, and asks for the comparison alone."""
    context: dict[str, Any] = {"measure": DEFAULT_MEASURE}
    choices = [Choice(text) for text in _EDIT]
    if lesson:
        context |= _lesson(lesson)
        choices = list(map(Choice, LESSONS[lesson].texts, LESSONS[lesson].languages))

    sides: list[Shown | None] = []
    refusal = None
    if request.method == "POST":
        choices, context["measure"] = _posted(request), chosen_measure(request.POST)
        client = client_of(request)
        try:
            sides += await asyncio.gather(
                *(scored(c, client, context["measure"], MAX_CHARACTERS) for c in choices)
            )
        except DwellmapError as error:
            if "part" in request.GET:
                raise
            refusal = refusal_for(error)
    else:
        sides += [await scored_example(choice, context["measure"]) for choice in choices]

    def respond() -> HttpResponse:
        found = [side for side in sides if side]
        more = {
            "choices": choices,
            "comparison": compare(*found) if len(found) == 2 else None,
            "posted": request.method == "POST",
        }
        template = "parts/comparison.html" if "part" in request.GET else "compare.html"
        return form_page(request, template, context | more, refusal)

    return await sync_to_async(respond)()


def _lesson(name: str) -> dict[str, Any]:
    if name not in LESSONS:
        raise Http404
    order = [None, *LESSONS, None]
    number = order.index(name)
    around = {"previous": order[number - 1], "next": order[number + 1]}
    place = {"number": number, "lessons": len(LESSONS), **around}
    return {"lesson": LESSONS[name], "measure": LESSONS[name].measure, **place}


def _posted(request: HttpRequest) -> list[Choice]:
    """The paste page sends one text, to be edited or to be scored by both predictors."""
    form = request.POST
    first = Choice.posted(form, "" if "text" in form else "1")
    if "predictors" in form:
        return [Choice(first.text, first.language, name) for name in PREDICTORS]
    return [first, first if "text" in form else Choice.posted(form, "2")]
