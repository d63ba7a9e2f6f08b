"""An uploaded file: storing it, starting its job, and reading it back with its results."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from predictor import PREDICTORS, InputError
from predictor.languages import language_code
from predictor.models.base import check_predictor
from predictor.scoring import in_chunks
from predictor.tables.passages import Corpus
from predictor.tables.reading import Table, as_text_file, read_table
from predictor.tables.results import Result, ScoredBlock
from predictor.tables.roles import Choices, check_roles, chosen_names, guess_roles
from predictor.threads import giving_way, in_bulk
from webapp.fair_use import quotas
from webapp.fair_use.clients import Client
from webapp.jobs import steps
from webapp.models import FilePart, Job, Step, Upload, pack, printable, unpack

PREVIEW_ROWS = 8
_UNFINISHED_HOURS = 1
"""A file whose storing was cut short has no link, and nobody could delete it."""
_FILE_BYTES_A_WORD = 8
_PART_BYTES = 2**20
_DIGESTS_A_QUERY = 900


def store(
    file: "UploadedFile[bytes]",
    client: Client,
    sheet: str | None = None,
    choices: Choices | None = None,
) -> Job:
    """A draft job with guessed roles."""
    quotas.admit_storage(client, is_upload=True)
    name = printable(file.name or "upload")
    names = chosen_names(choices or {})
    with (
        in_bulk(),
        _on_disk(file.chunks()) as received,
        as_text_file(received, name, sheet, settings.UPLOAD_LIMITS) as path,
    ):
        table = read_table(path, name, names)
        rows = [[cell[:200] for cell in row] for _, row in islice(table.rows(), PREVIEW_ROWS)]
        roles = guess_roles(table, choices)
        job = Job.objects.create(
            kind=Job.Kind.TABLE,
            session=client.session,
            address=client.address,
            size=path.stat().st_size,
            expires_at=steps.expiry(_UNFINISHED_HOURS),
        )
        # A transaction for each part, so that a large file does not lock others out.
        with path.open("rb") as source:
            for number, data in enumerate(iter(partial(source.read, _PART_BYTES), b"")):
                FilePart.objects.create(job=job, number=number, data=data)
    preview = pack([table.header, *rows])
    Upload.objects.create(
        job=job, name=name, preview=preview, roles=roles, expected_names=pack(names)
    )
    job.expires_at = steps.expiry(settings.KEEP_UPLOAD_HOURS)
    job.save()
    return job


@transaction.atomic
def start(
    job: Job, client: Client, roles: Sequence[str], language: str | None, predictor: str | None
) -> None:
    """Start a draft, or start an ended job afresh with other choices."""
    upload = job.upload
    check_roles(Table(upload.name, unpack(upload.preview)[0]), roles)
    job.chosen_language = language_code(language)
    job.predictor = check_predictor(predictor or PREDICTORS[0])
    quotas.admit_work(job, client)
    if not Job.objects.filter(pk=job.pk).exclude(state=Job.State.RUNNING).update(error=""):
        raise InputError("This job is already running. Cancel it first.")
    for earlier in (job.steps, job.texts, job.insights):
        earlier.all().delete()
    job.fault = job.error = job.model_version = ""
    # Estimates, which count towards the client's share until the file has been read.
    size = file_bytes(job)
    job.done_words, job.total_words = (
        0,
        min(size // _FILE_BYTES_A_WORD, settings.UPLOAD_LIMITS.words),
    )
    job.size = size + quotas.BYTES_A_WORD * job.total_words
    upload.roles = list(roles)
    upload.save()
    steps.start(job, client)


def file_bytes(job: Job) -> int:
    return int(job.parts.aggregate(size=Sum(Length("data"), default=0))["size"])


@contextlib.contextmanager
def open_corpus(job: Job) -> Iterator[Corpus]:
    upload = job.upload
    numbers = list(job.parts.order_by("number").values_list("pk", flat=True))
    with _on_disk(bytes(job.parts.get(pk=number).data) for number in numbers) as path:
        table = read_table(path, upload.name, unpack(upload.expected_names))
        patient = replace(table, rows=lambda: giving_way(table.rows()))
        planned = job.steps.filter(kind=Step.Kind.PLAN, done=True).first()
        last_rows = unpack(planned.data) if planned and planned.data else None
        yield Corpus(patient, upload.roles, job.chosen_language, settings.UPLOAD_LIMITS, last_rows)


def stored_blocks(job: Job, corpus: Corpus) -> Iterator[ScoredBlock]:
    for blocks in in_chunks(corpus.blocks(), lambda block: block.words, 2000, 2000):
        digests = list({passage.digest for block in blocks for passage, _ in block.passages})
        results = {}
        for first in range(0, len(digests), _DIGESTS_A_QUERY):
            texts = job.texts.filter(digest__in=digests[first : first + _DIGESTS_A_QUERY])
            for digest, data in texts.values_list("digest", "result"):
                results[digest] = Result.from_bytes(bytes(data))
        for block in blocks:
            yield block, results


@contextlib.contextmanager
def _on_disk(parts: Iterator[bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "upload")
        with path.open("wb") as file:
            file.writelines(parts)
        yield path
