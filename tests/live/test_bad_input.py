"""No input gives a 500, a hang or a dead worker. `Site` also fails on any crash in its log."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.texts import sentences

TEXT = " ".join(sentences(200))
STRINGS = st.text(max_size=30) | st.sampled_from(["", "en", "forest", "Dogs bark.", "\0", "9" * 30])
VALUES = st.recursive(
    STRINGS | st.just("a \ud800") | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)
FIELDS = st.sampled_from(
    "text language predictor word replaces whole round picks action measure predictors text1 "
    "text2 language2 predictor1 code example after order page format table role".split()
)


def test_the_api_keeps_to_its_description(site, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{site.url}/api/v1/openapi.json",
    ]
    command += ["--checks", f"{checks},response_schema_conformance", "--seed", "1", "-n", "30"]
    command += ["--phases", "coverage,fuzzing", "--request-timeout", "60"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert ran.returncode == 0, ran.stdout
    assert "Tested: 6" in ran.stdout
    assert site.predict("Dogs bark.").status_code == 200


@pytest.fixture(scope="module")
def lecturer(site):
    """A browser with a room, a shared paste and a finished upload, and the paths that it knows."""
    with httpx.Client(base_url=site.url, timeout=60, trust_env=False) as client:
        client.get("/upload", headers={"Accept": "text/html"})
        room = client.post("/classroom", data={"text": "Dogs bark at night."}).headers["Location"]
        shared = client.post("/share", data={"text": "Dogs bark."}).json()["url"]
        job = site.upload("text\nDogs bark.\n").headers["Location"]
        table = site.finished(job)["page"]
        paths = "/ /pastes /why /share /csv /compare /compare?part /lessons/length /classroom /join"
        paths += f" {room} {room}/picks {room}/steer {room}/updates {shared} {shared}/updates"
        paths += f" {table}/texts {table}/texts/{10**30} {table}/columns {job}/download /upload"
        yield client, paths.split()


@settings(max_examples=400)
@given(data=st.data(), fields=st.dictionaries(FIELDS, VALUES, max_size=3))
def test_no_request_to_a_page_gives_a_server_error(lecturer, data, fields):
    client, paths = lecturer
    path, way = (
        data.draw(st.sampled_from(options)) for options in (paths, ("json", "form", "get"))
    )
    fields = {"text": "Dogs bark."} | fields
    encoded = "&".join(f"{k}={quote(str(v), errors='surrogatepass')}" for k, v in fields.items())
    headers = {"Accept": data.draw(st.sampled_from(["*/*", "text/html"]))}
    if way == "get":
        answer = client.get(f"{path}?{encoded}", headers=headers)
    else:
        kind = {"Content-Type": "application/x-www-form-urlencoded"} if way == "form" else {}
        body = encoded if way == "form" else json.dumps(fields)
        answer = client.post(path, content=body, headers=headers | kind)
    assert answer.status_code < 500


@pytest.fixture(scope="module")
def streamed(site):
    url = site.paste(TEXT)
    with connect(f"{site.url.replace('http', 'ws')}{url}/socket", proxy=None) as socket:
        chunks = [chunk for message in socket for chunk in json.loads(message)["chunks"]]
    assert [word["text"] for chunk in chunks for word in chunk["words"]] == TEXT.split()
    return url, chunks


@settings(max_examples=40)
@given(
    after=st.integers(0, 9)
    | st.text(max_size=12).filter(lambda text: not any(map(str.isdecimal, text))),
    sent=st.none() | st.text(max_size=2000) | st.binary(max_size=2000),
)
def test_a_socket_gives_what_follows_in_order_whatever_it_is_sent(site, streamed, after, sent):
    url, chunks = streamed
    wanted, found = chunks[after if isinstance(after, int) else 0 :], []
    address = f"{site.url.replace('http', 'ws')}{url}/socket?after={quote(str(after))}"
    with connect(address, proxy=None) as socket, pytest.raises(ConnectionClosed):  # noqa: PT012
        if sent is not None:
            socket.send(sent)
        while True:
            found += json.loads(socket.recv(30))["chunks"]
    assert found == (wanted if sent is None else wanted[: len(found)])


def test_a_job_opens_only_by_its_whole_link(site):
    job = site.upload("text\nDogs bark.\n").headers["Location"]
    wrong = job[:-1] + ("a" if job[-1] != "a" else "b")
    for near in (
        wrong,
        job[:-1],
        job.swapcase().replace("/API/V1/JOBS", "/api/v1/jobs"),
        "/api/v1/jobs/1",
    ):
        tried = [site.http.get(near), site.http.post(f"{near}/cancel"), site.http.delete(near)]
        assert [answer.status_code for answer in tried] == [404] * 3
    assert site.finished(job)["state"] == "done"
