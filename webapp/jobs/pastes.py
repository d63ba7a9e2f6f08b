"""A paste, from the text as sent to its numbered chunks of scores."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields, replace
from datetime import timedelta
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from predictor import InputError, Model, Options, Result
from predictor.runtime import in_chunks, interruptible
from predictor.text import Sentence, prepare_text
from webapp.fair_use import quotas
from webapp.fair_use.clients import Client
from webapp.jobs import steps
from webapp.metrics import WORDS
from webapp.models import Job, Paste, Step, pack, unpack
from webapp.queues import QUEUES, cost, paste_queue
from webapp.scheduling import going_first


class ChunkSizes(NamedTuple):
    """The cost of a paste's first chunk, and of each later one."""

    first: int
    later: int


STREAMED = ChunkSizes(12, 400)
"""The sizes where someone watches the chunks arrive."""
AT_ONCE = ChunkSizes(600, 600)
"""The sizes for a caller that waits for the whole. They still let others have their turn."""
UNSHARED = timedelta(minutes=15)
"""How long a paste is kept unless a link to it is asked for."""

_CHARACTERS_A_WORD = 6
_HEAD_START_SECONDS = 0.005
"""A pause for sending the first chunk, before the next takes the interpreter and the cores."""
_as_tuple = attrgetter(*(field.name for field in fields(Sentence) if field.name != "text"))
"""A sentence without the text that all share, which is stored once, with the plan."""


class TooLongError(InputError):
    def __init__(self, length: int | None = None, limit: int | None = None) -> None:
        size = f"has {length:,} characters" if length else "is too long"
        advice = "Shorten it." if limit else "Shorten it, or upload it as a file."
        super().__init__(
            f"This text {size}: the limit is {limit or settings.MAX_PASTE_CHARACTERS:,} "
            f"characters. {advice}"
        )


def new_paste(text: str, options: Options) -> Job:
    """A checked job that is not saved yet. Its words are an estimate until it is planned."""
    if len(text) > settings.MAX_PASTE_CHARACTERS:
        raise TooLongError(len(text))
    words = len(text) // _CHARACTERS_A_WORD
    job = Job(
        kind=Job.Kind.PASTE,
        total_words=words,
        size=_stored_bytes(text, words),
        expires_at=timezone.now() + UNSHARED,
    )
    job.options = options
    return job


def submit(job: Job, text: str, client: Client, sizes: ChunkSizes = STREAMED) -> None:
    """Queue a text to be scored in chunks of these sizes."""
    start(job, text, client, pack(sizes))


@transaction.atomic
def start(job: Job, text: str, client: Client, first_step_data: bytes) -> None:
    """Admit, store and queue a job on a pasted text."""
    quotas.admit_paste(job, client)
    steps.start(job, client, paste_queue(text), first_step_data)
    Paste.objects.create(job=job, text=pack(text))


def waited_for(text: str) -> AbstractContextManager[None]:
    """A context for a request's work on a paste, in which anything larger gives way."""
    return going_first(QUEUES[paste_queue(text)].priority)


def plan(job: Job, step: Step, model: Model) -> None:
    """Deal the text out as chunks. Most texts are one or two, so those are scored here."""
    text = unpack(job.paste.text)
    prepared = prepare_text(text, job.options.language)
    first, later = unpack(step.data)
    opening = next(in_chunks(prepared.sentences, _cost, first, first))
    chunks = [opening, *in_chunks(prepared.sentences[len(opening) :], _cost, later, later)]
    edges = pairwise(accumulate((sum(map(len, chunk)) for chunk in chunks), initial=0))
    spans = [prepared.spans[start:stop] for start, stop in edges]

    word_cost = sum(map(_cost, prepared.sentences)) / len(prepared.spans)

    def as_step(number: int, data: bytes, done: bool = False) -> Step:
        place = {"kind": Step.Kind.SCORE, "number": number + 1, "queue": step.queue}
        return Step(job=job, **place, words=len(spans[number]), done=done, data=data)

    @contextmanager
    def storing(number: int) -> Iterator[None]:
        """Score a chunk, and open the transaction that stores it."""
        result = _scored(model, text, prepared.language.code, spans[number], chunks[number])
        scored = as_step(number, result, done=True)
        with steps.holding(
            step,
            language=prepared.language.code,
            total_words=len(prepared.spans),
            word_cost=word_cost,
            done_words=sum(map(len, spans[: number + 1])),
            size=_stored_bytes(text, len(prepared.spans)),
        ):
            Step.objects.bulk_create([scored], ignore_conflicts=True)
            yield

    last_here = int(first < later and len(chunks) > 1)
    if last_here:
        with storing(0):
            pass
        time.sleep(_HEAD_START_SECONDS)
    queued = [
        as_step(n, pack({"spans": spans[n], "sentences": list(map(_as_tuple, chunks[n]))}))
        for n in interruptible(range(last_here + 1, len(chunks)))
    ]
    whole = pack(opening[0].text) if queued else b""
    with storing(last_here):
        if queued:
            steps.add_steps(queued)
        steps.finish(job, step, whole)


def score(job: Job, step: Step, model: Model) -> None:
    data, whole = unpack(step.data), job.steps.get(kind=Step.Kind.PLAN).data
    text = unpack(whole) if whole else ()
    sentences = [replace(Sentence(*values), text=text) for values in data["sentences"]]
    result = _scored(model, unpack(job.paste.text), job.language, data["spans"], sentences)
    with steps.holding(step):
        steps.finish(job, step, result)


def _scored(
    model: Model, text: str, language: str, spans: list[tuple[int, int]], chunk: list[Sentence]
) -> bytes:
    """A chunk's result, as it is stored."""
    result = Result.in_text(text, spans, language, model.score(chunk))
    WORDS.labels(model.options.predictor).inc(len(spans))
    return result.to_bytes()


def _cost(sentence: Sentence) -> int:
    return cost(len(sentence), sentence.words)


def _stored_bytes(text: str, words: int) -> int:
    return 1000 + 4 * len(text) + quotas.BYTES_A_WORD * words
