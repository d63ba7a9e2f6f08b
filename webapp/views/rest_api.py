"""The public API: one text at once, and a table as a job. Its description is derived from this."""

from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import PurePath
from typing import Any

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.http import StreamingHttpResponse as Streamed
from django.urls import reverse
from django.utils.http import content_disposition_header
from ninja import File, Form, Query, Status, UploadedFile
from ninja.decorators import decorate_view

from predictor import InputError, Prediction, __version__
from predictor.tables import FORMATS
from webapp.database import query
from webapp.fair_use.clients import client_of
from webapp.jobs import downloads, steps, uploads
from webapp.jobs.answers import score_text
from webapp.jobs.stored_tables import decisions_of, parse_of
from webapp.jobs.updates import describe
from webapp.models import Job
from webapp.views import schemas
from webapp.views.error_responses import ErrorResponse
from webapp.views.json_endpoints import new_api
from webapp.views.lookups import find_job

api = new_api("api", title="Dwellmap", version=__version__)

_ERRORS = {
    400: "The input cannot be used; the message says why",
    404: "There is no such job, or it has been deleted",
    409: "The job is not done",
    413: "The input is over the size limit",
    429: "The client has had its share; see Retry-After",
    503: "The site is full, or the predictor cannot answer now; see Retry-After",
}
_FILE = {"description": "The file", "content": {it.media_type: {} for it in FORMATS.values()}}


def _answers(status: int, schema: Any, *errors: int, **about: Any) -> dict[str, Any]:
    """An operation's responses. Any request may also meet 429 and 503."""
    described = {code: {"description": _ERRORS[code]} for code in (*errors, 429, 503)}
    return {
        "response": {status: schema, **dict.fromkeys(described, schemas.Error)},
        "openapi_extra": {"responses": {status: about, **described}},
    }


def _reading_the_form_first(view: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    """A view whose form is parsed in a thread. ninja would hold up the event loop with it."""

    @wraps(view)
    async def respond(request: HttpRequest, **arguments: Any) -> Any:
        await sync_to_async(lambda: request.FILES)()
        return await view(request, **arguments)

    return respond


@api.post("/predict", operation_id="predict", **_answers(200, schemas.Prediction, 400, 413))
async def score_a_text(request: HttpRequest, body: schemas.TextRequest) -> HttpResponse:
    """Each word's predictions. The text is deleted as soon as it has been answered."""
    result, update = await score_text(body.text, body.options(), client_of(request))
    about = result.language, update["tier"], update["model"], update["readers"]
    # A response of our own is not validated again, which would take longer than the forest does.
    return JsonResponse(Prediction.of(body.text, result.records(), *about))


@api.post("/jobs", operation_id="create_job", **_answers(201, schemas.Job, 400, 413))
@decorate_view(_reading_the_form_first)
async def score_a_table(
    request: HttpRequest,
    response: HttpResponse,
    file: File[UploadedFile],
    form: Form[schemas.JobRequest],
) -> Status[dict[str, Any]]:
    """A new job, whose address is in `Location`."""
    client, options = client_of(request), form.options()
    async with uploads.stored(file, client, choices := form.choices()) as (draft, parse):
        version = draft.upload.text_version
        await query(uploads.start, draft, client, choices, options, parse, version)
        described = await query(_described, draft)
    response["Location"] = reverse("api:job", args=[draft.token])
    return Status(201, described)


@api.get(
    "/jobs/{slug:id}", operation_id="get_job", url_name="job", **_answers(200, schemas.Job, 404)
)
def watch_a_job(request: HttpRequest, id: str) -> dict[str, Any]:
    return _described(find_job(id, Job.Kind.TABLE))


@api.delete("/jobs/{slug:id}", operation_id="delete_job", **_answers(204, None, 404))
def delete_a_job(request: HttpRequest, id: str) -> Status[None]:
    steps.delete(find_job(id, Job.Kind.TABLE).pk)
    return Status(204, None)


@api.post("/jobs/{slug:id}/cancel", operation_id="cancel_job", **_answers(200, schemas.Job, 404))
def stop_a_job(request: HttpRequest, id: str) -> dict[str, Any]:
    steps.cancel(find_job(id, Job.Kind.TABLE).pk)
    return _described(find_job(id))


@api.get(
    "/jobs/{slug:id}/download",
    operation_id="download",
    url_name="download",
    **_answers(200, None, 400, 404, 409, **_FILE),
)
def download_the_result(
    request: HttpRequest,
    id: str,
    wanted: Query[schemas.Download],
) -> HttpResponseBase:
    found, format, table = find_job(id, Job.Kind.TABLE), wanted.format, wanted.table
    if format not in FORMATS:
        raise InputError(f"The format must be one of: {', '.join(FORMATS)}.")
    if found.state != Job.State.DONE:
        reason = found.error or f"The job is {found.state}, so there is no whole result."
        return ErrorResponse(409, reason).response(request.path, request.headers)
    if table and table not in (names := _table_names(found)):
        raise InputError(f"The table must be one of: {', '.join(names)}.")
    insight = found.insights.get(name=table) if table else None

    parse, stem = parse_of(found), PurePath(found.upload.name).stem
    if parse.layout and len(parse.sheets) > 1:
        stem += f"-{parse.layout.sheet}"
    stem = "".join(char for char in stem if char.isprintable())
    disposition = content_disposition_header(True, f"{stem}-{table or 'dwellmap'}.{format}")
    return Streamed(
        downloads.download(found, insight, FORMATS[format]),
        content_type=FORMATS[format].media_type,
        headers={"Content-Disposition": disposition},
    )


def _described(found: Job) -> dict[str, Any]:
    parse = parse_of(found)
    columns = zip(parse.preview[0], parse.reading.roles, strict=True) if parse.reading else ()
    return describe(found) | {
        "id": found.token,
        "page": reverse("result", args=[found.token]),
        "columns": [{"name": name, "role": role} for name, role in columns],
        "reading": [decision._asdict() for decision in decisions_of(found)],
        "tables": _table_names(found),
    }


def _table_names(found: Job) -> list[str]:
    return list(found.insights.order_by("pk").values_list("name", flat=True))
