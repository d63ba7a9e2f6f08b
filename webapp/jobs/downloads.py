"""A finished upload as a file, produced while it is being sent."""

import tempfile
from collections.abc import AsyncIterator, Generator
from functools import partial
from pathlib import Path

from asgiref.sync import sync_to_async

from predictor.tables.insights import as_table
from predictor.tables.output import Columns, Output
from predictor.tables.writing import Format, Rows
from predictor.threads import in_bulk
from webapp.database import connected
from webapp.jobs.uploads import open_corpus, stored_blocks
from webapp.models import Insight, Job, unpack

_SEND_BYTES = 2**20


async def download(job: Job, insight: Insight | None, form: Format) -> AsyncIterator[bytes]:
    """Asynchronous, as Django would hold a synchronous response in memory whole."""
    parts = _parts(job, insight, form)

    def next_part() -> bytes:
        with connected(), in_bulk():  # A slow reader holds no pooled connection between parts.
            return next(parts, b"")

    try:
        while part := await sync_to_async(next_part)():
            yield part
    finally:
        await sync_to_async(parts.close)()


def _parts(job: Job, insight: Insight | None, form: Format) -> Generator[bytes, None, None]:
    if insight:
        yield from _written(form, *as_table(unpack(insight.records)))
        return
    with open_corpus(job) as corpus:
        output = Output(corpus, job.model_version)
        yield from _written(form, output.columns, output.rows(stored_blocks(job, corpus)))


def _written(form: Format, columns: Columns, rows: Rows) -> Generator[bytes, None, None]:
    # Through a file, because XLSX is written all at the end and may be larger than memory.
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "download")
        with path.open("wb") as writing, path.open("rb", buffering=0) as reading:
            read = partial(reading.read, _SEND_BYTES)
            for _ in form.steps(columns, rows, writing):
                yield from iter(read, b"")
            writing.close()
            yield from iter(read, b"")
