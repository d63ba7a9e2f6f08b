"""The pages of an upload before it is scored: choosing a file, and checking how it is read."""

from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from predictor import InputError
from predictor.tables import FILE_SETTINGS, ROLES, Choices, Question, UnclearError
from webapp.database import query
from webapp.fair_use.clients import client_of, keep_cookie
from webapp.jobs import steps, uploads
from webapp.jobs.parser_process import Parse
from webapp.jobs.stored_tables import choices_of, parse_of
from webapp.models import Job
from webapp.views.forms import UploadForm
from webapp.views.lookups import find_job
from webapp.views.table_forms import LABELS, ColumnsForm, file_choices, file_fields, settings_in


@require_http_methods(["GET", "HEAD", "POST"])
async def upload(request: HttpRequest) -> HttpResponse:
    problem, client = None, client_of(request)
    if request.method == "POST":
        try:
            sent = await sync_to_async(lambda: UploadForm(request.POST, request.FILES).checked())()
            async with uploads.stored(sent["file"], client, Choices()) as (job, _):
                response = redirect("columns", job.token)
            return keep_cookie(request, response, settings.KEEP_UPLOAD_HOURS)
        except InputError as error:
            problem = str(error)
    context = {
        "problem": problem,
        "recent": await query(lambda: list(uploads.recent(client))),
        "deleted": "deleted" in request.GET,
    }
    return render(request, "upload.html", context, status=400 if problem else 200)


@require_http_methods(["GET", "HEAD", "POST"])
async def columns(request: HttpRequest, token: str) -> HttpResponse:
    """The preview. Its query says how to read the file, and only a post changes the job."""
    job, stored, parse = await query(_find, token)
    of_file = Choices(**settings_in(vars(stored), list(FILE_SETTINGS)))
    form, problem = None, None
    try:
        sent = await sync_to_async(
            lambda: request.POST if request.method == "POST" else request.GET
        )()
        chosen = file_choices(sent) if FILE_SETTINGS.keys() & sent.keys() else of_file
        # A parse from before decisions were kept is made again.
        is_current = chosen == of_file and bool(not parse.reading or parse.reading.decisions)
        if not is_current:
            async with uploads.parsed_again(job, chosen, client_of(request)) as (parse, _):
                of_file = chosen
        if request.method == "POST":
            form = ColumnsForm(sent)
            await _start(request, job, form, parse, of_file, stored if is_current else None)
            return redirect("result", token)
    except steps.StoppedError:
        raise Http404 from None
    except uploads.RunningError as error:
        job.state, problem = Job.State.RUNNING, str(error)
    except InputError as error:
        problem = _asked(error.question) if isinstance(error, UnclearError) else str(error)
    form = form or ColumnsForm.filled(parse, stored, job.choices)
    context = _preview(job, parse, of_file, form)
    context["problem"] = problem or context["problem"]
    status = 400 if problem else 200
    return await sync_to_async(render)(request, "columns.html", context, status=status)


def _find(token: str) -> tuple[Job, Choices, Parse]:
    job = find_job(token, Job.Kind.TABLE)
    return job, choices_of(job), parse_of(job)


async def _start(
    request: HttpRequest,
    job: Job,
    form: ColumnsForm,
    parse: Parse,
    of_file: Choices,
    stored: Choices | None,
) -> None:
    """Start the job. `stored` are the choices that the job's own parse was made under."""
    choices = await sync_to_async(form.choices)(parse, of_file)
    options, client = form.checked()["options"], client_of(request)
    is_as_guessed = parse.reading and not parse.reading.questions and stored == Choices()
    try:
        if is_as_guessed and parse.reading and choices == Choices(roles=parse.reading.roles):
            version = job.upload.text_version
            await query(uploads.start, job, client, choices, options, parse, version)
        else:
            await uploads.start_afresh(job, client, choices, options)
    except uploads.RunningError:
        running, its_choices, _ = await query(_find, job.token)
        if (its_choices, running.options) != (choices, job.options):
            raise  # Otherwise the button was pressed twice.


def _preview(job: Job, parse: Parse, of_file: Choices, form: ColumnsForm) -> dict[str, Any]:
    questions = [parse.question] if parse.question else parse.reading and parse.reading.questions
    parts = [part for part in (parse.layout, parse.reading) if part]
    return {
        "job": job,
        "form": form,
        "problem": " ".join(map(_asked, questions or ())),
        "file_settings": settings_in(vars(of_file), list(FILE_SETTINGS)),
        "file_fields": file_fields(parse, of_file),
        "decisions": [it for part in parts for it in part.decisions if it.about != "Columns"],
        "columns": form.columns(parse) if parse.reading else [],
        "rows": parse.preview[1:],
        "roles": ROLES,
    }


def _asked(question: Question) -> str:
    """A question, with the part of the page that answers it."""
    where = f"“{LABELS[question.option]}”" if question.option in LABELS else "the columns’ roles"
    answers = question.answers if question.option == "region_mark" else ()  # The rest are listed.
    return question._replace(answers=answers).refusal(f"{where} below")


@require_POST
def cancel(request: HttpRequest, token: str) -> HttpResponse:
    steps.cancel(find_job(token, Job.Kind.TABLE).pk)
    return redirect("columns" if "change" in request.POST else "result", token)
