"""The steps of an uploaded table's job."""

import threading
from collections.abc import Iterator
from contextlib import nullcontext

from predictor.models.base import Model
from predictor.scoring import in_chunks
from predictor.tables.insights import Insights, text_label, text_totals
from predictor.tables.passages import Passage
from predictor.tables.results import score_passages
from webapp.celery import TABLES
from webapp.fair_use.quotas import BYTES_A_WORD
from webapp.jobs import steps
from webapp.jobs.uploads import file_bytes, open_corpus, stored_blocks
from webapp.models import Insight, Job, ScoredText, Step, pack, printable, unpack
from webapp.monitoring import WORDS

_FIRST_CHUNK_WORDS, _LARGEST_CHUNK_WORDS = 100, 4000

_preparing = threading.Lock()
"""Two threads that prepare text at once take longer than one after the other."""


def plan(job: Job, step: Step) -> None:
    """Deal the distinct texts out as chunks. Scoring starts with the first."""
    seen: set[str] = set()
    unread_words = planned_words = 0

    def distinct() -> Iterator[tuple[int, str, Passage]]:
        nonlocal unread_words
        for block in corpus.blocks():
            unread_words -= block.words
            for passage, entry in block.passages:
                if passage.digest not in seen:
                    seen.add(passage.digest)
                    yield len(seen), text_label(corpus, entry), passage

    with open_corpus(job) as corpus:
        unread_words = corpus.words
        chunks = in_chunks(
            distinct(), lambda text: len(text[2]) + 1, _FIRST_CHUNK_WORDS, _LARGEST_CHUNK_WORDS
        )
        for number, chunk in enumerate(chunks, 1):
            words = sum(len(passage) for _, _, passage in chunk)
            planned_words += words
            data = pack([[n, label, p.language, p.pieces, p.segmented] for n, label, p in chunk])
            scoring = Step(
                job=job, kind=Step.Kind.SCORE, number=number, queue=TABLES, words=words, data=data
            )
            with steps.holding(step, total_words=planned_words + unread_words):
                steps.add_steps([scoring])
    size = file_bytes(job) + BYTES_A_WORD * planned_words
    with steps.holding(step, total_words=planned_words, size=size):
        steps.finish(job, step, pack(corpus.last_rows))


def score(job: Job, step: Step, model: Model) -> None:
    chunk = unpack(step.data)
    passages = [Passage(*fields) for _, _, *fields in chunk]
    with _preparing if step.number > 1 else nullcontext():  # Someone is waiting for the first.
        scored = score_passages(model, passages)
    results = scored()
    WORDS.labels(job.predictor).inc(step.words)
    texts = []
    for (number, label, *_), passage, result in zip(chunk, passages, results, strict=True):
        totals = text_totals(result)
        totals["opening"] = printable(totals["opening"])
        identity = {"number": number, "digest": passage.digest, "label": printable(label)}
        texts.append(ScoredText(job=job, result=result.to_bytes(), **identity, **totals))
    with steps.holding(step):
        ScoredText.objects.bulk_create(texts)
        steps.finish(job, step)


def summarise(job: Job, step: Step) -> None:
    with open_corpus(job) as corpus:
        insights = Insights(corpus)
        for block, results in stored_blocks(job, corpus):
            insights.add(block, results)
    tables = [
        Insight(job=job, name=name, rows=len(records), records=pack(records))
        for name, records in insights.tables().items()
    ]
    with steps.holding(step):
        Insight.objects.bulk_create(tables)
        steps.finish(job, step)
