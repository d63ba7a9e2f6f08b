"""An uploaded file: storing it, starting its job, and reading it back with its results."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils import timezone

from predictor import InputError, Options, Result
from predictor.runtime import in_chunks, interruptible
from predictor.tables import (
    BLOCK_BYTES,
    ColumnRoles,
    Corpus,
    ScoredBlock,
    Table,
    check_roles,
    chosen_names,
    read_table,
)
from webapp.database import UNREACHABLE, query
from webapp.fair_use import quotas
from webapp.fair_use.clients import Client
from webapp.jobs import parser_process, parsing, steps
from webapp.models import FilePart, Job, Step, Upload, pack, printable, unpack
from webapp.queues import FILES, size_class

_UNFINISHED = timedelta(minutes=1)
"""How long a file outlasts its last part if the server dies, as nobody has a link to delete it."""
_FILE_BYTES_A_WORD = 8
_DIGESTS_A_QUERY = 900


@contextlib.asynccontextmanager
async def stored(
    file: "UploadedFile[bytes]",
    client: Client,
    sheet: str | None = None,
    choices: ColumnRoles | None = None,
) -> AsyncIterator[Job]:
    """A draft job with guessed roles. If the block fails, or the client leaves, nothing is kept."""
    name, choices = printable(file.name or "upload"), choices or {}
    job = Job(kind=Job.Kind.TABLE, session=client.session, address=client.address)
    try:
        with file:
            await query(quotas.admit_storage, client, True)
            async with parsing.parsed(file, name, sheet, choices, client) as (answer, parts):
                job.size = answer.size
                async for part in parts:
                    await query(_add_part, job, part)
        await query(_complete, job, name, answer, chosen_names(choices))
        yield job
    except BaseException:
        with contextlib.suppress(*UNREACHABLE):  # It expires anyway.
            await asyncio.shield(query(_discard, job))
        raise


def _discard(job: Job) -> None:
    if job.pk:
        steps.delete(job.pk)


@transaction.atomic
def _add_part(job: Job, data: bytes) -> None:
    """Store a part of a file in a transaction of its own, so that others are not locked out."""
    job.expires_at = timezone.now() + _UNFINISHED
    job.save(force_update=bool(job.pk))
    job.parts.create(number=job.parts.count(), data=data)


@transaction.atomic
def _complete(
    job: Job, name: str, answer: parser_process.Answer, expected_names: list[str]
) -> None:
    job.expires_at = steps.expiry(settings.KEEP_UPLOAD_HOURS)
    job.save(force_update=True)
    packed = {"preview": pack(answer.preview), "expected_names": pack(expected_names)}
    Upload.objects.create(job=job, name=name, roles=answer.roles, **packed)


@transaction.atomic
def start(job: Job, client: Client, roles: Sequence[str], options: Options) -> None:
    """Start a draft, or start an ended job afresh with other choices."""
    upload = job.upload
    check_roles(Table(upload.name, unpack(upload.preview)[0]), roles)
    job.options = options
    quotas.admit_work(job, client)
    if not Job.objects.filter(pk=job.pk).exclude(state=Job.State.RUNNING).update(error=""):
        raise InputError("This job is already running. Cancel it first.")
    for earlier in (job.steps, job.texts, job.insights):
        earlier.all().delete()
    job.fault = job.error = job.model_version = ""
    job.model_fields, job.model_tiers, job.word_cost = [], {}, 1
    # Estimates, which count towards the client's share until the file has been read.
    size = file_bytes(job)
    job.done_words, job.total_words = (
        0,
        min(size // _FILE_BYTES_A_WORD, settings.UPLOAD_LIMITS.words),
    )
    job.size = size + quotas.BYTES_A_WORD * job.total_words
    upload.roles = list(roles)
    upload.save()
    steps.start(job, client, FILES[size_class(size)])


def file_bytes(job: Job) -> int:
    return int(job.parts.aggregate(size=Sum(Length("data"), default=0))["size"])


def read_corpus(job: Job) -> Corpus:
    """The job's table, read straight from the database. Reading stops if the job is deleted."""
    upload = job.upload
    parts = list(job.parts.order_by("number").values_list("pk", flat=True))
    if not parts:
        raise steps.StoppedError
    table = read_table(partial(_file_blocks, parts), upload.name, unpack(upload.expected_names))
    patient = replace(table, rows=lambda: interruptible(table.rows()))
    planned = job.steps.filter(kind=Step.Kind.PLAN, done=True).first()
    last_rows = unpack(planned.data) if planned and planned.data else None
    return Corpus(patient, upload.roles, job.options, settings.UPLOAD_LIMITS, last_rows)


def stored_blocks(job: Job, corpus: Corpus) -> Iterator[ScoredBlock]:
    """The corpus with its results. Raises StoppedError once they are no longer this run's."""
    this_run = Job.kept().filter(pk=job.pk, started_at=job.started_at)
    for blocks in in_chunks(corpus.blocks(), lambda block: block.words, 2000, 2000):
        digests = list({passage.digest for block in blocks for passage, _ in block.passages})
        results = {}
        for first in range(0, len(digests), _DIGESTS_A_QUERY):
            texts = job.texts.filter(digest__in=digests[first : first + _DIGESTS_A_QUERY])
            for digest, data in interruptible(texts.values_list("digest", "result")):
                results[digest] = Result.from_bytes(data)
        if not this_run.exists():
            raise steps.StoppedError
        for block in blocks:
            yield block, results


def _file_blocks(parts: list[int]) -> Iterator[bytes]:
    for pk in parts:
        data = FilePart.objects.filter(pk=pk).values_list("data", flat=True).first()
        if data is None:
            raise steps.StoppedError
        for start in interruptible(range(0, len(data), BLOCK_BYTES)):
            yield bytes(data[start : start + BLOCK_BYTES])
