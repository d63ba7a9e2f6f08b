"""Jobs made as the views make them, for tests that run the queue by hand."""

import asyncio
import json

from django.core.files.uploadedfile import SimpleUploadedFile

from predictor import Options
from predictor.tables import Choices
from webapp.fair_use.clients import OWNER
from webapp.jobs import pastes, uploads


def paste(text, predictor="forest", client=OWNER):
    job = pastes.new_paste(text, Options(predictor=predictor))
    pastes.submit(job, text, client)
    return job


def upload(contents, language="en", client=OWNER):
    async def store():
        file = SimpleUploadedFile("table.csv", contents.encode())
        async with uploads.stored(file, client, Choices()) as draft:
            return draft

    job, parse = asyncio.run(store())
    uploads.start(job, client, Choices(), Options(language or "", "forest"), parse, "")
    return job


def viewed(client, job, number):
    """One of a table's texts, as the results page gets it."""

    async def body(response):
        return b"".join([part async for part in response])

    return json.loads(asyncio.run(body(client.get(f"/r/{job.token}/texts/{number}"))))
