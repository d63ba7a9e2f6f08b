"""The API for tables: create, watch, cancel, download and delete a job."""

from pathlib import PurePath
from typing import Any

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.http import StreamingHttpResponse as Streamed
from django.urls import reverse
from django.utils.http import content_disposition_header

from predictor import InputError
from predictor.tables.roles import Choices
from predictor.tables.writing import FORMATS
from webapp.database import query
from webapp.fair_use.clients import client_of
from webapp.jobs import downloads, steps, uploads
from webapp.jobs.updates import describe
from webapp.models import Job, unpack
from webapp.views.endpoints import endpoint, find_job, json_object
from webapp.views.refusals import Refusal


@endpoint("POST")
async def create(request: HttpRequest) -> JsonResponse:
    file = await sync_to_async(lambda: request.FILES.get("file"))()
    if file is None:
        raise InputError("Send the table as the multipart field 'file'.")
    form, client = request.POST, client_of(request)
    choices = _choices(form.get("columns") or "{}")
    async with uploads.stored(file, client, form.get("sheet"), choices) as draft:
        language, predictor = form.get("language"), form.get("predictor")
        await query(uploads.start, draft, client, draft.upload.roles, language, predictor)
        described = await query(_described, draft)
    location = reverse("job", args=[draft.token])
    return JsonResponse(described, status=201, headers={"Location": location})


@endpoint("GET", "DELETE")
def job(request: HttpRequest, token: str) -> HttpResponse:
    found = find_job(token, Job.Kind.TABLE)
    if request.method == "DELETE":
        steps.delete(found.pk)
        return HttpResponse(status=204)
    return JsonResponse(_described(found))


@endpoint("POST")
def cancel(request: HttpRequest, token: str) -> JsonResponse:
    steps.cancel(find_job(token, Job.Kind.TABLE).pk)
    return JsonResponse(_described(find_job(token)))


@endpoint("GET")
def download(request: HttpRequest, token: str) -> HttpResponseBase:
    found = find_job(token, Job.Kind.TABLE)
    ending, table = request.GET.get("format", "csv"), request.GET.get("table")
    if ending not in FORMATS:
        raise InputError(f"The format must be one of: {', '.join(FORMATS)}.")
    if found.state != Job.State.DONE:
        reason = found.error or f"The job is {found.state}, so there is no whole result."
        return Refusal(409, reason).response(request.path, request.headers)
    if table and table not in (names := _table_names(found)):
        raise InputError(f"The table must be one of: {', '.join(names)}.")
    insight = found.insights.get(name=table) if table else None

    stem = "".join(char for char in PurePath(found.upload.name).stem if char.isprintable())
    disposition = content_disposition_header(True, f"{stem}-{table or 'dwellmap'}.{ending}")
    return Streamed(
        downloads.download(found, insight, FORMATS[ending]),
        content_type=FORMATS[ending].media_type,
        headers={"Content-Disposition": disposition},
    )


def _described(found: Job) -> dict[str, Any]:
    columns = zip(unpack(found.upload.preview)[0], found.upload.roles, strict=True)
    return describe(found) | {
        "id": found.token,
        "page": reverse("result", args=[found.token]),
        "columns": [{"name": name, "role": role} for name, role in columns],
        "tables": _table_names(found),
    }


def _table_names(found: Job) -> list[str]:
    return list(found.insights.order_by("pk").values_list("name", flat=True))


def _choices(source: str) -> Choices:
    choices = json_object(source, "The field 'columns'")
    for names in choices.values():
        if not all(
            isinstance(name, str) for name in (names if isinstance(names, list) else [names])
        ):
            raise InputError("In 'columns', give each role a column name or a list of them.")
    return choices
