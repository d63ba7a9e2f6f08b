"""No copy of a user's text outlives its job, however the job or the process ends."""

import contextlib
import signal
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from tests.bench.neighbours import workbook
from tests.support.services import until
from tests.support.site import Site
from tests.support.texts import sentences
from webapp.models import pack

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="This looks into /proc.")

SIGNALS = [signal.SIGTERM, signal.SIGINT, signal.SIGKILL]
TABLE = "note,text\n" + "".join(f"{n:0500},{text}\n" for n, text in enumerate(sentences(6000)))


@pytest.fixture(scope="module")
def slow_workbook():
    """Large enough for Django to spool it, and to take seconds to read."""
    return workbook(100_000, ordinary=True)


@pytest.fixture
def site(tmp_path, forest_only):
    (tmp_path / "tmp").mkdir()
    settings = {"TMPDIR": str(tmp_path / "tmp"), "DWELLMAP_MODEL_DIR": str(forest_only)}
    with Site(tmp_path, **settings) as site:
        yield site


def temporary_files(site):
    return list((site.folder / "tmp").iterdir())


@contextlib.contextmanager
def sending(site, method, path, **body):
    """A request whose answer is not read."""
    request = site.http.build_request(method, path, **body)
    head = [f"{method} {path} HTTP/1.1", *map(": ".join, request.headers.items()), "", ""]
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", site.port))
        connection.sendall("\r\n".join(head).encode() + request.read())
        yield connection


def busy_parser(server):
    def found():
        return [c for c in psutil.Process(server.pid).children() if c.cpu_times().user > 0.5]

    return until(found, "a parser")[0]


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("stop", SIGNALS)
def test_a_server_stopped_in_an_upload_and_a_download_leaves_no_file(site, slow_workbook, stop):
    server = site.serve()
    job = site.upload(TABLE).headers["Location"]
    assert site.finished(job)["state"] == "done"
    with (
        sending(site, "GET", f"{job}/download?format=xlsx") as download,
        sending(site, "POST", "/api/v1/jobs", files={"file": ("t.xlsx", slow_workbook)}),
    ):
        parser = busy_parser(server)
        assert download.recv(12) == b"HTTP/1.1 200"
        parser.suspend()  # So that it cannot finish first.
        server.send_signal(stop)
        server.wait(30)
    with contextlib.suppress(psutil.NoSuchProcess):
        parser.resume()
    until(lambda: has_ended(parser), "the parser to end", 10)
    assert temporary_files(site) == []


def test_parsing_stops_when_the_client_leaves(site, slow_workbook):
    server = site.serve()
    with sending(site, "POST", "/api/v1/jobs", files={"file": ("t.xlsx", slow_workbook)}):
        parser = busy_parser(server)
        parser.suspend()
    until(lambda: has_ended(parser), "the parser to be killed", 10)

    def open_copies():
        files = (link.resolve() for link in Path(f"/proc/{server.pid}/fd").iterdir())
        return [file for file in files if file.is_relative_to(site.folder / "tmp")]

    until(lambda: not open_copies(), "the upload to be closed", 10)
    with contextlib.closing(sqlite3.connect(site.folder / "data/dwellmap.sqlite3")) as database:
        assert database.execute("SELECT * FROM webapp_job").fetchall() == []


def test_a_download_whose_job_is_deleted_is_visibly_cut_short(site):
    site.serve()
    job = site.upload(TABLE).headers["Location"]
    site.finished(job)
    with site.http.stream("GET", f"{job}/download?format=jsonl") as download:
        parts = download.iter_bytes()
        next(parts)
        assert site.http.delete(job).status_code == 204
        with pytest.raises(httpx.RemoteProtocolError, match="incomplete"):
            list(parts)
    assert "ERROR" not in site.log()


def test_what_is_deleted_is_in_no_file_of_the_database(site):
    def stored(table, column):
        with contextlib.closing(sqlite3.connect(site.folder / "data/dwellmap.sqlite3")) as database:
            (secret,) = database.execute(f"SELECT {column} FROM webapp_{table}").fetchone()
        assert is_on_disk(secret[:40])
        return secret[:40]

    def is_on_disk(secret):
        return any(secret in path.read_bytes() for path in (site.folder / "data").iterdir())

    site.serve()
    site.http.get("/upload", headers={"Accept": "text/html"})
    first, second, third, fourth = sentences(4)

    site.finished(job := site.upload(f"text\n{first}\n").headers["Location"])
    secret = stored("filepart", "data")
    site.http.delete(job)
    assert not is_on_disk(secret)

    url = site.http.post("/share", data={"text": second, "predictor": "forest"}).json()["url"]
    secret = stored("paste", "text")
    site.http.post(f"{url}/delete")
    assert not is_on_disk(secret)

    room = site.http.post("/classroom", data={"text": third}).headers["Location"]
    for steer in ({"action": "text", "text": fourth}, {"action": "close"}):
        secret = stored("room", "scored")
        site.http.post(f"{room}/steer", data=steer).raise_for_status()
        assert not is_on_disk(secret)

    site.predict(first, predictor="forest").raise_for_status()
    until(lambda: not is_on_disk(pack(first)), "the answered text to be overwritten", 10)


@pytest.mark.parametrize("stop", [*SIGNALS, signal.SIGHUP])
def test_a_command_that_is_stopped_leaves_no_draft(site, write, stop):
    (out := site.folder / "out").mkdir()
    earlier = write("earlier", "out/scored.xlsx")
    command = [sys.executable, "-m", "webapp", "score", "-", "--predictor", "forest", "-o", earlier]
    with subprocess.Popen(command, env=site.environment, stdin=subprocess.PIPE) as scoring:
        scoring.stdin.write(TABLE.encode() + TABLE.encode().replace(b".", b"!") * 5)
        scoring.stdin.close()
        links = Path(f"/proc/{scoring.pid}/fd")

        def has_written():
            with contextlib.suppress(FileNotFoundError):
                drafts = [link for link in links.iterdir() if link.resolve().is_relative_to(out)]
                return any(draft.stat().st_size for draft in drafts)

        until(has_written, "the draft")
        scoring.send_signal(stop)
        assert scoring.wait(60) == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert (list(out.iterdir()), earlier.read_text()) == ([earlier], "earlier")
    assert temporary_files(site) == []
