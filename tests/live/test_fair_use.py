"""The site believes itself behind a proxy on loopback, so a header says where a client is."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.needs import ROOT
from tests.support.pages import coloured, paste
from tests.support.services import listening, until
from tests.support.site import Site
from tests.support.texts import sentences

PROXIED = {"DWELLMAP_TRUSTED_PROXIES": "127.0.0.1"}


@pytest.fixture
def visitor():
    with ExitStack() as stack:

        def arrive(site, address="192.0.2.1", browser=True):
            options = {"timeout": 120, "trust_env": False, "verify": False}
            client = httpx.Client(
                base_url=site.url, headers={"X-Forwarded-For": address}, **options
            )
            stack.callback(client.close)
            if browser:
                client.get("/privacy", headers={"Accept": "text/html"}).raise_for_status()
            return client

        yield arrive


def predict(client, text="Dogs bark."):
    return client.post("/api/v1/predict", json={"text": text, "predictor": "forest"})


def test_a_class_behind_one_address_is_served_beside_a_script(tmp_path, forest_only, visitor):
    with Site(tmp_path, **PROXIED) as site:
        site.serve("--model", forest_only)
        site.wait_for("forest")
        script = visitor(site, browser=False)
        for _ in range(2500):  # Two minutes' worth, in case the minute turns.
            if (refused := script.post("/live")).status_code == 429:
                break
        assert 0 < int(refused.headers["Retry-After"]) <= 60
        assert "too many requests" in refused.json()["error"]

        def student(text):
            client = visitor(site, browser=False)
            page = client.get("/privacy", headers={"Accept": "text/html"})
            return page.status_code, predict(client, text).status_code

        with ThreadPoolExecutor(200) as pool:
            assert set(pool.map(student, sentences(200))) == {(200, 200)}


def test_forwarded_addresses_count_only_from_a_trusted_proxy(tmp_path, forest_only, visitor):
    for number, (settings, served) in enumerate([({}, 3), (PROXIED, 8)]):
        (folder := tmp_path / str(number)).mkdir()
        with Site(folder, DWELLMAP_REQUESTS_A_MINUTE="3", **settings) as site:
            site.serve("--model", forest_only)
            clients = [visitor(site, f"192.0.2.{n}", browser=False) for n in range(8)]
            statuses = [client.get("/api/v1/openapi.json").status_code for client in clients]
            assert statuses == [200] * served + [429] * (8 - served)


def test_queued_words_are_capped_and_the_page_shows_the_wait(
    tmp_path, redis, forest_only, new_page
):
    page = new_page(extra_http_headers={"X-Forwarded-For": "192.0.2.1"})
    with Site(tmp_path, REDIS_URL=redis.url, DWELLMAP_QUEUED_WORDS="1000", **PROXIED) as site:
        site.serve()
        page.goto(site.url)
        long = {"text": " ".join(sentences(150)), "predictor": "forest"}
        assert page.request.post(f"{site.url}/pastes", data=long).status == 201
        paste(page, "Dogs bark.", "forest")
        expect(page.get_by_role("alert")).to_contain_text(
            "still being scored. Trying again in 3 s."
        )
        site.start("worker", "--model", forest_only)
        assert len(coloured(page)) == 2
        expect(page.get_by_role("alert")).to_be_hidden()


def test_storage_sockets_and_codes_have_limits(tmp_path, forest_only, visitor):
    with Site(tmp_path, DWELLMAP_STORAGE_MB="2", **PROXIED) as site, ExitStack() as stack:
        site.serve("--model", forest_only)
        site.wait_for("forest")
        table = "text\n" + "\n".join(sentences(400))

        def upload(client):
            form = {"files": {"file": ("t.csv", table)}, "data": {"predictor": "forest"}}
            return client.post("/api/v1/jobs", **form)

        lecturer = visitor(site, "192.0.2.99")
        room = lecturer.post("/classroom", data={"text": "Dogs bark."}).headers["Location"]
        greedy = visitor(site)
        first = upload(greedy).headers["Location"]
        assert (upload(greedy).status_code, predict(greedy).status_code) == (429, 200)
        greedy.delete(first)
        answers = [
            upload(client)
            for client in (greedy, *(visitor(site, f"192.0.2.{n}") for n in range(2, 8)))
        ]
        assert (answers[0].status_code, answers[-1].status_code) == (201, 503)
        assert ("storage is full" in answers[-1].text, answers[-1].headers["Retry-After"]) == (
            True,
            "600",
        )

        full = greedy.post("/classroom", data={"text": "Dogs bark."})
        assert (full.status_code, full.headers["Retry-After"]) in ((429, "600"), (503, "600"))

        guesser = visitor(site)
        assert [guesser.get(f"/rooms/WRONG{n}").status_code for n in range(11)] == [404] * 10 + [
            429
        ]
        assert [client.get(room).status_code for client in (guesser, visitor(site))] == [429, 200]

        def listen():
            headers = {
                "X-Forwarded-For": "192.0.2.99",
                "Cookie": "=".join(*lecturer.cookies.items()),
            }
            url = f"{site.url.replace('http', 'ws')}{room}/socket"
            return stack.enter_context(connect(url, additional_headers=headers, proxy=None))

        sockets = [listen() for _ in range(20)]
        assert {json.loads(opened.recv())["state"] for opened in sockets} == {"guessing"}
        with pytest.raises(InvalidStatus):
            listen()
        for opened, message, code in ((sockets[0], "x" * 2000, 1009), (sockets[1], "{}", 1008)):
            opened.send(message)
            with pytest.raises(ConnectionClosed, match=str(code)):
                opened.recv(30)

        head = b"POST /upload HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.50\r\n"
        for _ in range(3):
            sending = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 30))
            sending.sendall(head + b"Content-Length: 100000000\r\n\r\n")
            site.http.get("/live")
        assert sending.recv(12) == b"HTTP/1.1 429"


def test_small_uploads_count_towards_the_limit_too(tmp_path, forest_only):
    head = b"POST /api/v1/jobs HTTP/1.1\r\nHost: localhost\r\nX-Real-IP: 192.0.2.50\r\n"
    with Site(tmp_path) as site, ExitStack() as stack:
        site.serve("--model", forest_only)
        for _ in range(5):
            sending = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 30))
            sending.sendall(head + b"Content-Length: 97000\r\n\r\n")
            site.http.get("/live")
        assert sending.recv(12) == b"HTTP/1.1 429"


def test_a_server_without_the_gate_serves_nothing(tmp_path):
    with Site(tmp_path, DJANGO_SETTINGS_MODULE="webapp.settings") as site:
        command = [sys.executable, ROOT / "manage.py", "runserver", "--noreload", str(site.port)]
        with subprocess.Popen(command, env=site.environment) as server:
            try:
                until(lambda: listening(site.port), "runserver")
                answers = [site.http.get("/privacy"), site.predict("Dogs"), site.upload("word\na")]
            finally:
                server.kill()
    assert {(a.status_code, "dwellmap serve" in a.text) for a in answers} == {(403, True)}
