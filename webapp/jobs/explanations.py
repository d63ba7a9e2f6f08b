"""Why one word of a text gets its time, as a job with a single step."""

from predictor import Model
from predictor.models import Explanation
from webapp.fair_use.clients import Client
from webapp.jobs import pastes, steps
from webapp.models import Job, Step, pack, unpack


def submit(job: Job, text: str, client: Client, word: int) -> None:
    """Queue the question about the word with this index."""
    job.kind = Job.Kind.WHY
    pastes.start(job, text, client, pack(word))


def explain(job: Job, step: Step, model: Model) -> None:
    explanation = model.explain(unpack(job.paste.text), unpack(step.data), job.options.language)
    with steps.holding(step):
        steps.finish(job, step, pack(explanation))


def read_explanation(job_id: int) -> Explanation:
    """The answer of a job that is done."""
    explanation: Explanation = unpack(Step.objects.get(job_id=job_id).data)
    return explanation
