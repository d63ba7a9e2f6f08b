"""`POST /api/v1/predict`, and the API's description."""

from django.http import HttpRequest, JsonResponse

from predictor import LANGUAGES
from webapp.fair_use.clients import client_of
from webapp.jobs import pastes
from webapp.jobs.answers import answer
from webapp.views.endpoints import endpoint, paste_fields
from webapp.views.openapi import openapi


@endpoint("POST")
async def predict(request: HttpRequest) -> JsonResponse:
    """Runs as a job like any paste, which is deleted as soon as it has been answered."""
    body = paste_fields(request)
    job = pastes.new_paste(body["text"], body.get("language"), body.get("predictor"))
    update = await answer(job, body["text"], client_of(request))
    code = update["language"]
    about = {"language": code, "tier": LANGUAGES[code].tier, "model": update["model"]}
    return JsonResponse(about | {"words": update["words"]})


@endpoint("GET")
def description(request: HttpRequest) -> JsonResponse:
    return JsonResponse(openapi())
