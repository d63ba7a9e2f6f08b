"""Why the forest gives one word of a text its time, as a job with a single chunk."""

from predictor.models.base import Model
from predictor.reasons import reasons_for
from predictor.text.prepare import prepare_text
from webapp.jobs import steps
from webapp.models import Job, Step, pack, unpack


def plan(job: Job, step: Step, model: Model) -> None:
    """The step's data is where the word starts."""
    prepared = prepare_text(unpack(job.paste.text), job.chosen_language)
    found = pack([reasons_for(model, prepared, unpack(step.data))])
    with steps.holding(step, language=prepared.language.code):
        job.steps.create(kind=Step.Kind.SCORE, number=1, queue=step.queue, done=True, data=found)
        steps.finish(job, step)
