"""Each fault strikes while a paste streams to the page and an upload is being scored."""

import json
import socket
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import psycopg
import pytest
from celery import Celery
from websockets.sync.client import connect

from predictor import predict
from tests.support.pages import coloured, heats, paste, total_heat
from tests.support.services import until
from tests.support.site import Site
from tests.support.texts import numbers, sentences
from webapp.celery import WORK
from webapp.queues import QUEUES

TEXT = " ".join(sentences(400, seed=1))
TABLE = "item,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(sentences(500)))
RESUMES_SECONDS = 60


@pytest.fixture(scope="module")
def undisturbed(site):
    rows = site.rows(site.upload(TABLE, predictor="adapter").headers["Location"])
    return predict(TEXT)["words"], rows


@pytest.fixture
def apart(tmp_path, redis, postgres, int8_model):
    settings = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}
    with Site(tmp_path, DWELLMAP_THREADS="1", **settings) as site:
        yield site


@pytest.fixture
def survives(page, undisturbed):
    def check(site, fault):
        page.goto(site.url)
        job = site.upload(TABLE, predictor="adapter").headers["Location"]
        until(lambda: site.http.get(job).json()["done_words"], "the upload to start")
        paste(page, TEXT)
        page.locator(".word").first.wait_for()
        assert site.http.get(job).json()["state"] == "running"
        assert page.get_attribute("#result", "data-state") == "running"
        fault()

        # Everything is finished within the time in which it has to resume.
        until(lambda: site.http.get(job).json().get("state") == "done", "the job", RESUMES_SECONDS)
        words, rows = undisturbed
        assert [word for word, _ in coloured(page)] == TEXT.split()
        wanted = [total_heat(word) for word in words]
        assert [heat for _, heat in heats(page)] == pytest.approx(wanted, abs=0.001)
        assert site.rows(job) == rows

    return check


def holds_a_chunk(postgres):
    with psycopg.connect(postgres.url) as database:
        held = "SELECT 1 FROM webapp_step WHERE NOT done AND worker <> '' AND kind = 'score'"
        return database.execute(held).fetchone()


@pytest.mark.parametrize(("stop", "status"), [("kill", -9), ("terminate", 0)])
def test_a_worker_ends(apart, postgres, survives, stop, status):
    _, worker = apart.ready()

    def fault():
        until(lambda: holds_a_chunk(postgres), "a chunk in hand")
        getattr(worker, stop)()
        assert worker.wait(30) == status
        apart.start("worker")

    survives(apart, fault)


@pytest.mark.parametrize("name", ["redis", "postgres"])
def test_a_service_restarts(apart, survives, request, name):
    service = request.getfixturevalue(name)
    apart.ready()

    def fault():
        service.stop()
        refused = apart.predict("Dogs bark.")
        if name == "redis":
            assert (refused.status_code, "queue cannot be reached" in refused.text) == (503, True)
        else:
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
            assert [apart.http.get(path).status_code for path in ("/live", "/ready")] == [200, 503]
        time.sleep(2)
        service.start()

    survives(apart, fault)
    assert apart.predict("Dogs bark.").status_code == 200


def test_the_web_process_restarts(apart, survives):
    web, _ = apart.ready()
    survives(apart, lambda: (web.kill(), web.wait(), apart.serve()))


def test_the_one_process_app_is_killed(tmp_path, int8_model, survives):
    with Site(tmp_path, DWELLMAP_THREADS="1") as site:
        (server,) = site.ready()
        survives(site, lambda: (server.kill(), server.wait(), site.serve()))


def test_tasks_are_delivered_again_and_again(apart, redis, postgres, survives):
    apart.ready(workers=2)

    def fault():
        with psycopg.connect(postgres.url) as database:
            jobs = database.execute("SELECT id, kind FROM webapp_job").fetchall()
        assert {kind for _, kind in jobs} == {"paste", "table"}
        options = {"broker_transport_options": {"global_keyprefix": "dwellmap:"}}
        with Celery(broker=redis.url, changes=options, fixups=[], set_as_current=False) as queue:
            for job_id, _ in jobs * 20:
                for name in QUEUES:
                    queue.send_task(WORK, (job_id, name), queue=name)

    survives(apart, fault)


def test_slow_readers_lose_nothing_and_hold_nobody_up(apart, undisturbed):
    apart.ready()
    words, rows = undisturbed
    job = apart.upload(TABLE, predictor="adapter").headers["Location"]
    assert apart.rows(job) == rows

    def narrow():
        opened = stack.enter_context(socket.socket())
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        opened.connect(("127.0.0.1", apart.port))
        return opened

    with ExitStack() as stack:
        stalled = [narrow() for _ in range(18)]  # More than the database's pool holds.
        for opened in stalled:
            head = f"GET {job}/download?format=jsonl HTTP/1.1\r\nHost: localhost\r\n"
            opened.sendall(f"{head}Connection: close\r\n\r\n".encode())
        url = apart.url.replace("http", "ws") + apart.paste(TEXT) + "/socket"
        found = []
        for message in stack.enter_context(connect(url, sock=narrow(), max_queue=1)):
            time.sleep(0.1)
            found += [word for chunk in json.loads(message)["chunks"] for word in chunk["words"]]
        assert (numbers(found) == numbers(words)).all()
        assert apart.predict("Dogs bark.").status_code == 200
        with HTTPResponse(stalled[0]) as answer:
            answer.begin()
            assert answer.read().count(b'"pred_trt_ms"') == len(rows)
