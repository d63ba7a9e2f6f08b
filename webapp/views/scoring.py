"""Scores a text for a page that is drawn on the server."""

import re
from dataclasses import dataclass

from django.http import QueryDict

from predictor import PREDICTORS, DwellmapError
from webapp.database import query
from webapp.display.results import Shown
from webapp.display.scales import DEFAULT_MEASURE, SCALES
from webapp.fair_use.clients import OWNER, Client
from webapp.jobs import pastes
from webapp.jobs.answers import answer
from webapp.jobs.availability import availability
from webapp.jobs.updates import Update
from webapp.models import Job, printable

_remembered: dict["Choice", Update] = {}


@dataclass(frozen=True)
class Choice:
    """A form's text and how to score it."""

    text: str
    language: str = ""
    predictor: str = PREDICTORS[0]

    @classmethod
    def posted(cls, form: QueryDict, suffix: str = "") -> "Choice":
        text, language, predictor = (form.get(n + suffix, "") for n in cls.__match_args__)
        # As the text box holds it: browsers send each of its line breaks as CR LF.
        return cls(re.sub("\r\n?", "\n", printable(text)), language, predictor or PREDICTORS[0])

    @property
    def typed(self) -> str:
        return printable(self.text)

    def job(self) -> Job:
        return pastes.new_paste(self.text, self.language, self.predictor)


def chosen_measure(form: QueryDict) -> str:
    measure = form.get("measure", "")
    return measure if measure in SCALES else DEFAULT_MEASURE


async def scored(
    choice: Choice, client: Client, measure: str = DEFAULT_MEASURE, limit: int | None = None
) -> Shown:
    if limit and len(choice.text) > limit:
        raise pastes.TooLongError(len(choice.text), limit)
    return Shown(
        choice.text, await answer(choice.job(), choice.text, client, stand_in=True), measure
    )


async def scored_example(choice: Choice, measure: str = DEFAULT_MEASURE) -> Shown | None:
    """One of the site's own texts, scored once for each model. None until a model is ready."""
    report = await query(availability, choice.predictor)
    if report["state"] != "ready":
        return None
    if _remembered.get(choice, {}).get("model") != report["version"]:
        try:
            _remembered[choice] = (await scored(choice, OWNER)).update
        except DwellmapError:
            return None
    return Shown(choice.text, _remembered[choice], measure)
