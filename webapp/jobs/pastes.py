"""A paste, from the text as sent to its numbered chunks of scores."""

from dataclasses import fields
from itertools import islice
from operator import attrgetter

from django.conf import settings
from django.db import transaction

from predictor import PREDICTORS, InputError
from predictor.languages import get_language
from predictor.models.base import Model, check_predictor
from predictor.scoring import in_chunks, place_words, score_sentences
from predictor.text.prepare import prepare_text
from predictor.text.sentences import Sentence
from webapp.celery import PASTES
from webapp.jobs import steps
from webapp.models import Job, Paste, Step, pack, unpack

STREAMED = (24, 400)
"""Words in the first and the largest chunk, where someone watches them arrive."""
AT_ONCE = (1000, 1000)
"""For a caller that waits for the whole. Still small enough for others to get their turn."""

_as_tuple = attrgetter(*(field.name for field in fields(Sentence)))


class TooLongError(InputError):
    def __init__(self, length: int | None = None) -> None:
        size = f"has {length:,} characters" if length else "is too long"
        super().__init__(
            f"This text {size}: the limit is {settings.MAX_PASTE_CHARACTERS:,} characters. "
            "Shorten it, or upload it as a file."
        )


def new_paste(text: str, language: str | None, predictor: str | None) -> Job:
    """A checked job that is not saved yet."""
    if len(text) > settings.MAX_PASTE_CHARACTERS:
        raise TooLongError(len(text))
    return Job(
        kind=Job.Kind.PASTE,
        chosen_language=get_language(language).code if language else "",
        predictor=check_predictor(predictor or PREDICTORS[0]),
        expires_at=steps.expiry(settings.KEEP_PASTE_HOURS),
    )


@transaction.atomic
def submit(job: Job, text: str, chunk_words: tuple[int, int] = STREAMED) -> None:
    steps.start(job, pack(chunk_words))
    Paste.objects.create(job=job, text=pack(text))


def plan(job: Job, step: Step) -> None:
    text = unpack(job.paste.text)
    prepared = prepare_text(text, job.chosen_language)
    spans = iter(prepared.spans)
    chunks: list[Step] = []
    for sentences in in_chunks(prepared.sentences, len, *unpack(step.data)):
        words = sum(map(len, sentences))
        data = {"spans": list(islice(spans, words)), "sentences": list(map(_as_tuple, sentences))}
        chunks.append(
            Step(
                job=job,
                kind=Step.Kind.SCORE,
                number=len(chunks) + 1,
                queue=PASTES,
                words=words,
                data=pack(data),
            )
        )
    with steps.holding(step):
        Job.objects.filter(pk=job.pk).update(
            language=prepared.language.code, total_words=len(prepared.spans)
        )
        steps.add_steps(chunks)
        steps.finish(job, step)


def score(job: Job, step: Step, model: Model) -> None:
    data = unpack(step.data)
    scores = score_sentences(model, [Sentence(*values) for values in data["sentences"]])
    words = place_words(unpack(job.paste.text), data["spans"], scores)
    with steps.holding(step):
        steps.finish(job, step, pack(words))
