"""The steps of an uploaded table's job."""

import threading
from collections.abc import Iterator
from contextlib import nullcontext

from predictor import Model
from predictor.runtime import in_chunks, interruptible
from predictor.tables import Decision, Insights, Passage, score_passages, text_label, text_totals
from webapp.fair_use.quotas import BYTES_A_WORD
from webapp.jobs import steps
from webapp.jobs.stored_tables import file_bytes, read_corpus, stored_blocks
from webapp.metrics import WORDS
from webapp.models import Insight, Job, Step, TableText, Upload, pack, printable, unpack
from webapp.queues import LONG_PASTES, LONG_TEXTS, TABLES, cost

_FIRST_CHUNK_COST, _LARGEST_CHUNK_COST = 100, 4000
_OPENING_COST = 1000
"""How much of a table is scored like a long paste, so that a small one waits for no other."""

_Text = tuple[int, str, Passage]
"""A distinct text after its number and its label."""

_preparing = threading.Lock()
"""The lock on preparing text. Two threads at once take longer than one after the other."""


def plan(job: Job, step: Step) -> None:
    """Deal the distinct texts out as chunks. Scoring starts with the first."""
    seen: set[str] = set()
    corpus = read_corpus(job)
    unread_words, planned_words, planned_cost = corpus.survey.words, 0, 0

    with steps.holding(step):
        Upload.objects.filter(job=job).update(decisions=pack(corpus.decisions))

    def distinct() -> Iterator[_Text]:
        nonlocal unread_words
        for block in corpus.blocks():
            unread_words -= block.words
            for passage, entry in block.passages:
                if passage.digest not in seen:
                    seen.add(passage.digest)
                    yield len(seen), text_label(corpus, entry), passage

    chunks = in_chunks(distinct(), _cost, _FIRST_CHUNK_COST, _LARGEST_CHUNK_COST)
    for number, chunk in enumerate(chunks, 1):
        words, its_cost = sum(passage.words for _, _, passage in chunk), sum(map(_cost, chunk))
        planned_words, planned_cost = planned_words + words, planned_cost + its_cost
        queue = LONG_TEXTS if its_cost > 2 * _LARGEST_CHUNK_COST else TABLES
        scoring = Step(
            job=job,
            kind=Step.Kind.SCORE,
            number=number,
            queue=LONG_PASTES if planned_cost <= _OPENING_COST else queue,
            words=words,
            data=pack(
                [[n, label, p.language, p.segments, p.segmented, p.usual] for n, label, p in chunk]
            ),
        )
        word_cost = planned_cost / planned_words
        with steps.holding(step, total_words=planned_words + unread_words, word_cost=word_cost):
            steps.add_steps([scoring])
    size = file_bytes(job) + BYTES_A_WORD * planned_words
    with steps.holding(step, total_words=planned_words, size=size):
        steps.finish(job, step, pack(vars(corpus.survey)))


def _cost(text: _Text) -> int:
    return cost(text[2].words, text[2].segments)


def score(job: Job, step: Step, model: Model) -> None:
    chunk = unpack(step.data)
    passages = [Passage(*fields) for _, _, *fields in chunk]
    with _preparing if step.queue == TABLES else nullcontext():
        scored = score_passages(model, passages)
    results = scored()
    WORDS.labels(job.options.predictor).inc(step.words)
    texts = []
    for (number, label, *_), passage, result in interruptible(
        zip(chunk, passages, results, strict=True)
    ):
        totals = text_totals(result)
        totals["opening"] = printable(totals["opening"])
        identity = {"number": number, "digest": passage.digest, "label": printable(label)}
        texts.append(TableText(job=job, result=result.to_bytes(), **identity, **totals))
    with steps.holding(step):
        TableText.objects.bulk_create(texts)
        steps.finish(job, step)


def summarise(job: Job, step: Step) -> None:
    insights = Insights(corpus := read_corpus(job))
    for _ in insights.watch(stored_blocks(job, corpus)):
        pass
    tables = insights.tables()
    stored = [
        Insight(job=job, name=name, rows=len(records), records=pack(records))
        for name, records in tables.items()
    ]
    decisions = pack([Decision(**row) for row in tables["reading"]])
    with steps.holding(step):
        Insight.objects.bulk_create(stored)
        Upload.objects.filter(job=job).update(decisions=decisions)
        steps.finish(job, step)
