"""An uploaded file: storing it, parsing it again under other choices, and starting its job."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from predictor import InputError, Options
from predictor.tables import Choices
from webapp.database import UNREACHABLE, query
from webapp.fair_use import quotas
from webapp.fair_use.clients import Client
from webapp.jobs import parsing, steps
from webapp.jobs.parser_process import Parse
from webapp.jobs.stored_tables import file_blocks, file_bytes, part_keys
from webapp.models import Job, Upload, new_token, pack, printable
from webapp.queues import FILES, size_class

_UNFINISHED = timedelta(minutes=1)
"""How long a file outlasts its last part if the server dies, as nobody has a link to delete it."""
_FILE_BYTES_A_WORD = 8
_RECENT = 20


class RunningError(InputError):
    def __init__(self) -> None:
        super().__init__("This file is being scored already. Cancel that to change anything.")


@contextlib.asynccontextmanager
async def stored(
    file: "UploadedFile[bytes]", client: Client, choices: Choices
) -> AsyncIterator[tuple[Job, Parse]]:
    """A draft job. If the block fails, or the client leaves, nothing is kept."""
    job = Job(kind=Job.Kind.TABLE, session=client.session, address=client.address)
    upload = Upload(name=printable(file.name or "upload"))
    try:
        with file:
            await query(quotas.admit_storage, client, True)
            async with parsing.parsed(file, upload.name, choices, client) as (parse, text):
                async for part in parsing.file_parts(file):
                    await query(_add_part, job, "", part)
                upload.text_version = await _store_text(job, text)
        await query(_complete, job, upload, choices, parse)
        yield job, parse
    except BaseException:
        with contextlib.suppress(*UNREACHABLE):  # It expires anyway.
            await asyncio.shield(query(_discard, job))
        raise


def _discard(job: Job) -> None:
    if job.pk:
        steps.delete(job.pk)


async def _store_text(job: Job, text: AsyncIterator[bytes], version: str = "") -> str:
    """Store a sheet's text beside the file. Returns its version, or nothing if there is none."""
    stored_as = ""
    async for part in text:
        await query(_add_part, job, stored_as := stored_as or version or new_token(), part)
    return stored_as


@transaction.atomic
def _add_part(job: Job, version: str, data: bytes) -> None:
    """Store a part of a file in a transaction of its own, so that others are not locked out."""
    if not hasattr(job, "upload"):
        job.expires_at, job.size = timezone.now() + _UNFINISHED, int(job.size if job.pk else 0)
        job.size += len(data)
        job.save(force_update=bool(job.pk))
    job.parts.create(version=version, number=job.parts.filter(version=version).count(), data=data)


@transaction.atomic
def _complete(job: Job, upload: Upload, choices: Choices, parse: Parse) -> None:
    job.expires_at = steps.expiry(settings.KEEP_UPLOAD_HOURS)
    job.save(force_update=True)
    upload.job = job
    _record(upload, choices, parse)


def _record(upload: Upload, choices: Choices, parse: Parse) -> None:
    decisions = [it for part in (parse.layout, parse.reading) if part for it in part.decisions]
    upload.choices, upload.parse = pack(asdict(choices)), pack(asdict(parse))
    upload.decisions = pack(decisions)
    upload.save()


@contextlib.asynccontextmanager
async def parsed_again(
    job: Job, choices: Choices, client: Client
) -> AsyncIterator[tuple[Parse, AsyncIterator[bytes]]]:
    """What a stored file is under other choices. The job and its results are left as they are."""
    with tempfile.TemporaryFile() as copy:

        def fill() -> None:
            copy.writelines(file_blocks(part_keys(job, "")))
            copy.seek(0)

        file = File(copy)
        file.size = await query(lambda: file_bytes(job, version=""))
        async with parsing.parsed(file, job.upload.name, choices, client, fill) as found:
            yield found


async def start_afresh(job: Job, client: Client, choices: Choices, options: Options) -> None:
    """Start a stored file's job under other choices."""
    version = new_token()
    try:
        async with parsed_again(job, choices, client) as (parse, text):
            parse.settled()
            if parse.sheets:
                await query(quotas.admit_storage, client, True)
            stored_as = await _store_text(job, text, version)
        await query(start, job, client, choices, options, parse, stored_as)
    except BaseException:
        with contextlib.suppress(*UNREACHABLE):
            await asyncio.shield(query(_drop_unused, job, version))
        raise


def _drop_unused(job: Job, version: str) -> None:
    job.parts.filter(version=version).exclude(job__upload__text_version=version).delete()


@transaction.atomic
def start(
    job: Job, client: Client, choices: Choices, options: Options, parse: Parse, version: str
) -> None:
    """Start a draft, or an ended job, on the text of this version."""
    parse.settled()
    job.options = options
    if not Job.objects.filter(pk=job.pk).exclude(state=Job.State.RUNNING).update(error=""):
        raise RunningError
    quotas.admit_work(job, client)
    upload = job.upload = Upload.objects.get(job=job)
    replaced = job.parts.filter(version=upload.text_version).exclude(version__in=["", version])
    for earlier in (job.steps, job.texts, job.insights, replaced):
        earlier.all().delete()
    job.fault = job.error = job.model_version = ""
    job.model_fields, job.model_tiers, job.word_cost = [], {}, 1
    upload.text_version = version
    _record(upload, choices, parse)
    # Estimates, which count towards the client's share until the file has been read.
    size = file_bytes(job, version=version)
    job.done_words = 0
    job.total_words = min(size // _FILE_BYTES_A_WORD, settings.UPLOAD_LIMITS.words)
    job.size = file_bytes(job) + quotas.BYTES_A_WORD * job.total_words
    steps.start(job, client, FILES[size_class(size)])


def recent(client: Client) -> QuerySet[Job]:
    """A browser's latest uploads. Clients without a cookie share a session, and so have none."""
    own = Job.kept().filter(kind=Job.Kind.TABLE, session=client.session, upload__isnull=False)
    listed = own.select_related("upload").defer("upload__parse").order_by("-pk")[:_RECENT]
    return listed if client.is_browser else own.none()
