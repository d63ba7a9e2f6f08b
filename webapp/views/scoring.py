"""Scores a form's text for a page that is drawn on the server."""

from dataclasses import replace

from predictor import DwellmapError, Options
from predictor.heatmap import DEFAULT_SCALE
from webapp.database import query
from webapp.display.scored_text import ScoredText
from webapp.fair_use.clients import OWNER, Client
from webapp.jobs.answers import score_text
from webapp.jobs.availability import availability
from webapp.jobs.pastes import TooLongError
from webapp.views.forms import TextForm

_remembered: dict[tuple[str, Options], ScoredText] = {}


async def score_form(
    form: TextForm, client: Client, scale: str = DEFAULT_SCALE, limit: int | None = None
) -> ScoredText:
    text, options = form.request()
    if limit and len(text) > limit:
        raise TooLongError(len(text), limit)
    return ScoredText(text, *await score_text(text, options, client, stand_in=True), scale)


async def score_example(form: TextForm, scale: str = DEFAULT_SCALE) -> ScoredText | None:
    """One of the site's own texts, scored once for each model. None until a model is ready."""
    _, options = key = form.request()
    report = await query(availability, options.predictor)
    if report["state"] != "ready":
        return None
    if key not in _remembered or _remembered[key].update["model"] != report["version"]:
        try:
            _remembered[key] = await score_form(form, OWNER)
        except DwellmapError:
            return None
    return replace(_remembered[key], scale=scale)
