"""A stored upload, read back as a corpus with its results."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db.models import Sum
from django.db.models.functions import Length

from predictor import Result
from predictor.runtime import in_chunks, interruptible
from predictor.tables import BLOCK_BYTES, Choices, Corpus, Decision, ScoredBlock, Survey, read_table
from webapp.jobs import steps
from webapp.jobs.parser_process import Parse
from webapp.models import FilePart, Job, Step, rebuilt, unpack

_DIGESTS_A_QUERY = 900


def parse_of(job: Job) -> Parse:
    return rebuilt(Parse, unpack(job.upload.parse))


def choices_of(job: Job) -> Choices:
    return rebuilt(Choices, unpack(job.upload.choices))


def decisions_of(job: Job) -> list[Decision]:
    return [Decision(*fields) for fields in unpack(job.upload.decisions)]


def file_bytes(job: Job, **which: str) -> int:
    return int(job.parts.filter(**which).aggregate(size=Sum(Length("data"), default=0))["size"])


def part_keys(job: Job, version: str) -> list[int]:
    return list(job.parts.filter(version=version).order_by("number").values_list("pk", flat=True))


def read_corpus(job: Job) -> Corpus:
    """The job's table, read straight from the database. Reading stops if the job is deleted."""
    if not (parts := part_keys(job, job.upload.text_version)):
        raise steps.StoppedError
    layout, reading = parse_of(job).settled()
    table = read_table(partial(file_blocks, parts), job.upload.name, layout)
    patient = replace(table, rows=lambda: interruptible(table.rows()))
    planned = job.steps.filter(kind=Step.Kind.PLAN, done=True).first()
    survey = rebuilt(Survey, unpack(planned.data)) if planned else None
    return Corpus(patient, reading, job.options, settings.UPLOAD_LIMITS, survey)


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


def file_blocks(parts: list[int]) -> Iterator[bytes]:
    for pk in parts:
        data = FilePart.objects.filter(pk=pk).values_list("data", flat=True).first()
        if data is None:
            raise steps.StoppedError
        for start in interruptible(range(0, len(data), BLOCK_BYTES)):
            yield bytes(data[start : start + BLOCK_BYTES])
