"""A finished upload as a file, produced while it is being sent."""

from collections.abc import AsyncIterator, Generator

from asgiref.sync import sync_to_async

from predictor import WORD_FIELDS
from predictor.runtime import interruptible
from predictor.tables import Format, Output, as_table
from webapp.database import connected
from webapp.jobs.stored_tables import decisions_of, read_corpus, stored_blocks
from webapp.models import Insight, Job, unpack
from webapp.scheduling import Priority, at_priority

_SEND_BYTES = 2**18


def download(job: Job, insight: Insight | None, form: Format) -> AsyncIterator[bytes]:
    return streamed(_parts(job, insight, form))


async def streamed(parts: Generator[bytes, None, None]) -> AsyncIterator[bytes]:
    """A response's body, made as bulk work. Django would hold a synchronous one in memory whole."""

    def next_bytes() -> bytes:
        ready = bytearray()
        # A slow reader holds no pooled connection between sendings.
        with connected(), at_priority(Priority.BULK):
            for part in parts:
                ready += part
                if len(ready) >= _SEND_BYTES:
                    break
        return bytes(ready)

    try:
        while ready := await sync_to_async(next_bytes)():
            yield ready
    finally:
        await sync_to_async(parts.close)()


def _parts(job: Job, insight: Insight | None, form: Format) -> Generator[bytes, None, None]:
    if insight:
        columns, rows = as_table(unpack(insight.records))
        yield from form.parts(columns, interruptible(rows), decisions_of(job))
    else:
        corpus = read_corpus(job)
        output = Output(corpus, job.model_fields or WORD_FIELDS, job.model_version)
        scored = interruptible(output.rows(stored_blocks(job, corpus)))
        yield from form.parts(output.columns, scored, decisions_of(job))
