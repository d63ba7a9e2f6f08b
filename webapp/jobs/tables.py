"""The steps of an uploaded table's job."""

from collections.abc import Iterator

from predictor.models.base import Model
from predictor.scoring import in_chunks
from predictor.tables.insights import Insights, text_label, text_totals
from predictor.tables.passages import Passage
from predictor.tables.results import score_passages
from webapp.celery import TABLES
from webapp.jobs import steps
from webapp.jobs.uploads import open_corpus, stored_blocks
from webapp.models import Insight, Job, ScoredText, Step, pack, printable, unpack

_FIRST_CHUNK_WORDS, _LARGEST_CHUNK_WORDS = 100, 4000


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
            with steps.holding(step):
                Job.objects.filter(pk=job.pk).update(total_words=planned_words + unread_words)
                steps.add_steps([scoring])
    with steps.holding(step):
        Job.objects.filter(pk=job.pk).update(total_words=planned_words)
        steps.finish(job, step)


def score(job: Job, step: Step, model: Model) -> None:
    chunk = unpack(step.data)
    passages = [Passage(*fields) for _, _, *fields in chunk]
    results = score_passages(model, passages)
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
