import errno
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from predictor import predict
from tests.support import jobs
from tests.support.texts import assert_same, numbers, sentences
from webapp.fair_use import quotas
from webapp.jobs import pastes, steps, table_steps
from webapp.jobs.expiry import delete_expired
from webapp.jobs.updates import read_update
from webapp.models import Job, Room, Step, Worker
from webapp.queues import LONG_PASTES, TABLES
from webapp.worker import heartbeat, tasks
from webapp.worker.predictors import SLOTS

TEXT = " ".join(sentences(150))


def paste(text=TEXT, predictor="forest"):
    return jobs.paste(text, predictor)


def upload(texts=100):
    return jobs.upload("text\n" + "\n".join(sentences(texts) * 2))


def delivered(job, after=0):
    chunks = []
    while (update := read_update(job.pk, after + len(chunks)))["chunks"]:
        chunks += update["chunks"]
    return [word for chunk in chunks for word in chunk["words"]], update


def assert_whole(job):
    words, update = delivered(job)
    expected = predict(TEXT, None, "forest")["words"]
    assert (update["state"], update["done_words"]) == ("done", len(expected))
    assert [(word["start"], word["text"]) for word in words] == [
        (word["start"], word["text"]) for word in expected
    ]
    assert_same(numbers(words), numbers(expected))


def test_messages_delivered_twice_give_each_word_once(queue):
    job = paste()
    while queue:
        tasks.work(*queue[0])
        queue.step()
    assert_whole(job)


def test_a_client_resumes_after_its_last_chunk(queue):
    job = paste()
    queue.drain()
    first = read_update(job.pk, 0)["chunks"][0]["words"]
    assert first + delivered(job, after=1)[0] == delivered(job)[0]


def test_a_chunk_waits_for_those_before_it_and_a_dead_workers_is_redone(queue):
    job = paste()
    queue.step()
    abandoned = steps.claim(job, LONG_PASTES, "dead")
    queue.drain()
    assert job.steps.filter(done=False).count() == 1
    assert len(delivered(job)[0]) == 420
    heartbeat.recover()
    queue.drain()
    assert_whole(job)
    with pytest.raises(steps.StoppedError):
        pastes.score(job, abandoned, SLOTS["forest"].model)


def test_a_living_workers_step_is_left_alone(queue):
    job = paste()
    Worker.objects.create(name="busy", seen_at=timezone.now(), predictors={})
    steps.claim(job, LONG_PASTES, "busy")
    heartbeat.recover(lost_after=timedelta(0))
    assert job.steps.get().worker == "busy"


def test_a_lost_message_is_sent_again(queue):
    job = paste()
    queue.clear()
    heartbeat.recover()
    assert not queue
    heartbeat.recover(lost_after=timedelta(0))
    queue.drain()
    assert_whole(job)


def test_a_short_paste_overtakes_a_long_one(queue):
    long, short = paste(), paste("Dogs bark.")
    for _ in range(2):
        queue.step()
    assert [read_update(job.pk, 0)["state"] for job in (long, short)] == ["running", "done"]


def test_a_step_that_fails_ends_the_job_without_its_details(queue, monkeypatch):
    monkeypatch.setattr(SLOTS["forest"].model, "score", lambda *_: 1 / 0)
    job = paste()
    queue.drain()
    update = read_update(job.pk, 0)
    assert (update["state"], update["last"]) == ("failed", True)
    assert "division" not in update["error"]


def test_a_full_database_or_disk_ends_the_job_and_says_so(queue, client, monkeypatch):
    job = paste()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
        try:
            queue.drain()
            refused = client.post("/share", {"text": TEXT, "predictor": "forest"})
        finally:
            cursor.execute("PRAGMA max_page_count = 1000000000")
    assert read_update(job.pk, 0)["error"] == refused.json()["error"] == quotas.DISK_FULL
    assert refused.status_code == 503

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    table = upload()
    monkeypatch.setattr(table_steps, "read_corpus", no_room)
    queue.drain()
    download = client.get(f"/api/v1/jobs/{table.token}/download")
    assert (download.status_code, download.json()["error"]) == (409, quotas.DISK_FULL)


def test_a_tables_chunk_that_always_fails_leaves_nothing_to_download(queue, client, monkeypatch):
    job = upload()
    queue.step()
    queue.step()
    monkeypatch.setattr(table_steps, "score_passages", lambda *_: 1 / 0)
    queue.drain()
    download = client.get(f"/api/v1/jobs/{job.token}/download")
    assert (download.status_code, "Nothing partial" in download.text) == (409, True)


def test_a_paste_whose_planner_starts_again_has_each_word_once(queue, monkeypatch):
    job = paste()
    with monkeypatch.context() as patch:
        patch.setattr(steps, "add_steps", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            pastes.plan(job, steps.claim(job, LONG_PASTES, "dead"), SLOTS["forest"].model)
    assert len(delivered(job)[0]) == 20
    heartbeat.recover()
    queue.drain()
    assert_whole(job)


def test_a_step_that_keeps_killing_workers_ends_the_job(queue):
    job = paste()
    for _ in range(tasks.MAX_ATTEMPTS):
        steps.claim(job, LONG_PASTES, "dead")
        heartbeat.recover()
    queue.drain()
    assert read_update(job.pk, 0)["state"] == "failed"


def test_model_versions_never_mix(queue):
    job = paste()
    Job.objects.update(model_version="forest-earlier")
    queue.drain()
    assert "model was replaced" in read_update(job.pk, 0)["error"]


def test_a_job_deleted_as_a_worker_picks_it_up_is_passed_over(queue):
    job = paste()
    steps.delete(job.pk)
    assert tasks._model_for(job, LONG_PASTES) is None


def test_a_job_waits_while_its_predictor_loads(queue):
    job = paste(predictor="adapter")
    queue.drain()
    assert read_update(job.pk, 0)["state"] == "running"


def test_a_planner_that_starts_again_scores_each_text_once(queue, monkeypatch):
    job = upload()
    planning = steps.claim(job, queue[0][1], "dead")
    with monkeypatch.context() as patch:
        patch.setattr(steps, "finish", lambda *_: None)
        table_steps.plan(job, planning)
    queue.drain()
    heartbeat.recover()
    queue.drain()
    job.refresh_from_db()
    assert (job.state, job.done_words, job.total_words) == ("done", 1000, 1000)
    assert sorted(job.texts.values_list("number", flat=True)) == list(range(1, 101))


def test_a_tables_texts_can_be_browsed_while_it_runs_and_cancelling_stops_it(queue, client):
    job = upload()
    queue.step()
    assert queue == [(job.pk, LONG_PASTES), (job.pk, TABLES)]
    queue.step()
    assert sentences(1)[0] in client.get(f"/r/{job.token}/texts").text
    assert jobs.viewed(client, job, 1)["text"] == sentences(1)[0]
    scored = job.texts.count()
    assert client.post(f"/api/v1/jobs/{job.token}/cancel").json()["state"] == "cancelled"
    queue.drain()
    assert job.texts.count() == scored < 100
    assert client.get(f"/api/v1/jobs/{job.token}/download").status_code == 409


def test_texts_sort_by_predicted_time(queue, client):
    job = upload()
    queue.drain()
    page = client.get(f"/r/{job.token}/texts?order=slowest").context["page"]
    slowest = sorted(job.texts.values_list("expected_ms", flat=True), reverse=True)[:10]
    assert [text.expected_ms for text in page] == slowest


def test_what_has_expired_is_unreachable_and_then_deleted(queue, client):
    expired = [paste(), upload()]
    queue.drain()
    Job.objects.update(expires_at=timezone.now())
    room = Room.objects.create(code="ABC", scored=b"", expires_at=timezone.now())
    room.students.create(session="someone")
    kept = paste("Dogs bark.")
    found = [client.get(f"/r/{job.token}/updates").status_code for job in (*expired, kept)]
    assert found == [404, 404, 200]
    delete_expired()
    assert list(Job.objects.all()) == [kept]
    assert Step.objects.count() == 1
    for name in ("Upload", "FilePart", "TableText", "Insight", "Room", "Student"):
        assert not apps.get_model("webapp", name).objects.exists()
