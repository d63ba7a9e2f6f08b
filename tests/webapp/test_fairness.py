"""What is large goes in its own queue, counts for what it costs, and stops when it is deleted."""

import asyncio
import random
import string

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from predictor import InputError, Options, Result
from predictor.tables import FORMATS, Choices, table_scoring
from tests.bench.neighbours import workbook
from tests.support.jobs import paste, upload, viewed
from tests.support.texts import sentences
from webapp.fair_use.clients import OWNER, Client
from webapp.fair_use.shares import BusyError
from webapp.jobs import downloads, parsing, steps, uploads
from webapp.jobs.stored_tables import parse_of
from webapp.models import Job, pack, unpack_first
from webapp.queues import FILES, LONG_PASTES, LONG_TEXTS, PASTES, TABLES
from webapp.worker import heartbeat

VISITOR = Client("session", "address")
LONG_WORDS = " ".join(
    "".join(random.Random(n).choices(string.ascii_lowercase, k=79)) for n in range(1250)
)
REGIONS = "text\n" + "|".join(["the dog"] * 10_000)


def queues_of(job):
    return set(job.steps.values_list("queue", flat=True))


def test_a_long_paste_keeps_out_of_the_short_ones_queue(queue):
    long, short = paste("The " * 601), paste(" ".join(sentences(20)))
    queue.drain()
    assert (queues_of(long), queues_of(short)) == ({LONG_PASTES}, {PASTES})


def test_long_words_fill_chunks_and_shares_sooner(queue, settings):
    settings.QUEUED_WORDS = 5000
    text = "The end. " + LONG_WORDS[:90_000].replace(" ", ". A")[:99_000]
    job = paste(text, client=VISITOR)
    Job.objects.update(choices={"language": "en", "predictor": "forest"})
    queue.step()
    job.refresh_from_db()
    assert job.total_words < 1250
    assert max(job.steps.values_list("words", flat=True)) < 50
    with pytest.raises(BusyError, match="still being scored"):
        paste("Dogs bark.", client=VISITOR)


def test_a_small_upload_shares_no_queue_with_large_ones(queue):
    small = upload("text\nDogs bark.\nCats purr.\n")
    large = [upload(REGIONS), upload("text\n" + "\n".join(sentences(1000)))]
    queue.drain()
    assert queues_of(small) == {FILES[0], LONG_PASTES}
    assert queues_of(large[0]) == {FILES[1], LONG_TEXTS}
    assert queues_of(large[1]) == {FILES[1], LONG_PASTES, TABLES}
    assert max(large[1].steps.filter(queue=LONG_PASTES).values_list("words", flat=True)) < 1000


def test_an_upload_counts_the_words_that_it_scores(queue):
    job = upload("text\n好0" + "，a" * 1000, language=None)
    queue.drain()
    job.refresh_from_db()
    assert job.total_words == job.texts.get().words == 1002


@pytest.mark.parametrize("end", [steps.delete, steps.cancel])
def test_a_step_in_hand_stops_when_its_job_ends(queue, monkeypatch, caplog, end):
    job, prepare, scored = upload(REGIONS), table_scoring.prepare_text, []

    def end_meanwhile(*arguments):
        heartbeat.cancel_unwanted()
        prepared = prepare(*arguments)
        scored.append("prepared")
        end(job.pk)
        heartbeat.cancel_unwanted()
        return prepared

    monkeypatch.setattr(table_scoring, "prepare_text", end_meanwhile)
    monkeypatch.setattr(Result, "to_bytes", lambda _: scored.append("scored"))
    queue.drain()
    assert (scored, caplog.text) == (["prepared"], "")


@pytest.mark.parametrize("change", ["deleted", "started afresh"])
def test_a_download_stops_when_its_results_go(queue, change):
    job = upload("text\n" + "\n".join(sentences(1000)))
    queue.drain()
    job.refresh_from_db()
    parts = downloads._parts(job, None, FORMATS["jsonl"])
    assert next(parts)
    if change == "deleted":
        steps.delete(job.pk)
    else:
        uploads.start(
            Job.objects.get(), OWNER, Choices(), Options("en", "forest"), parse_of(job), ""
        )
        queue.drain()
    with pytest.raises(steps.StoppedError):
        list(parts)


def test_a_parser_keeps_to_its_caps(monkeypatch):
    book = workbook(60_000, ordinary=False)

    async def parse():
        async with parsing.parsed(ContentFile(book), "t.xlsx", Choices(), OWNER) as (answer, parts):
            return answer, b"".join([part async for part in parts])

    answer, text = asyncio.run(parse())
    assert (answer.reading.roles, text.count(b'"dog"\r\n')) == (["word"], 60_000)
    for caps, cause in (((0.3, 10**9), "time"), ((60, 20 * 10**6), "memory")):
        monkeypatch.setattr(parsing, "caps", lambda _, caps=caps: caps)
        with pytest.raises(InputError, match=f"takes more {cause}"):
            asyncio.run(parse())


def test_an_upload_that_is_cancelled_while_it_is_stored_leaves_nothing(transactional_db):
    file = SimpleUploadedFile("t.csv", b"text\n" + b"Dogs bark.\n" * 300_000)

    async def leave():
        async with uploads.stored(file, OWNER, Choices()):
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(leave())
    assert not Job.objects.exists()


def test_a_long_text_is_viewed_whole_and_its_flags_are_all_counted(queue, client):
    texts = {"a": "|".join(["the dog"] * 1601), "b": "|".join(["the elephant"] * 1601)}
    job = upload("item,condition,text\n" + "".join(f"1,{c},{t}\n" for c, t in texts.items()))
    queue.drain()
    shown = viewed(client, job, 1)
    words = [shown["text"][word["start"] : word["end"]] for word in shown["words"]]
    assert words == ["the", "dog"] * 1601
    page = client.get(f"/r/{job.token}/insights").text
    assert ("the 200 largest of 1,601 flags" in page, "too many conditions or regions" in page) == (
        True,
        True,
    )


@given(st.lists(st.text() | st.integers() | st.lists(st.text())), st.integers(0, 5))
def test_the_start_of_a_packed_list_is_its_start(items, count):
    assert unpack_first(pack(items), count) == items[:count]
