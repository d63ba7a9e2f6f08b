"""Jobs made as the views make them, for tests that run the queue by hand."""

import asyncio

from django.core.files.uploadedfile import SimpleUploadedFile

from webapp.fair_use.clients import OWNER
from webapp.jobs import pastes, uploads


def paste(text, predictor="forest", client=OWNER):
    job = pastes.new_paste(text, None, predictor)
    pastes.submit(job, text, client)
    return job


def upload(contents, language="en", client=OWNER):
    async def store():
        async with uploads.stored(
            SimpleUploadedFile("table.csv", contents.encode()), client
        ) as job:
            return job

    job = asyncio.run(store())
    uploads.start(job, client, job.upload.roles, language, "forest")
    return job
