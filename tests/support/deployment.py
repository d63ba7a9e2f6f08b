"""Starts Dwellmap on loopback, for benchmarks and tests."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import httpx

from predictor import PREDICTORS
from tests.support.services import Postgres, Redis, free_port, until


class Deployment:
    """Processes that share a folder of their own, and never the user's data or services."""

    def __init__(self, folder: Path, **environment: str) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        apart = {"DWELLMAP_DATA_DIR": str(folder / "data"), "REDIS_URL": "", "DATABASE_URL": ""}
        apart |= dict.fromkeys(("DWELLMAP_HTTPS", "DWELLMAP_MONITOR_ADDRESS"), "")
        self.environment = os.environ | apart | environment
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        (folder / "log").touch()
        self._processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.http.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def start(self, *arguments: object) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "webapp", *map(str, arguments)]
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        self._processes.append(process)
        return process

    def serve(self, *arguments: object) -> subprocess.Popen[bytes]:
        process = self.start("serve", "--port", self.port, *arguments)
        until(lambda: process.poll() is not None or self.status(), "the server")
        if process.poll() is not None:
            raise ChildProcessError(f"The server did not start:\n{self.log()}")
        return process

    def ready(self, workers: int = 1) -> list[subprocess.Popen[bytes]]:
        """The server, then any separate workers, once all have loaded both predictors."""
        processes = [self.serve()]
        if self.environment["REDIS_URL"]:
            processes += [self.start("worker") for _ in range(workers)]
        until(lambda: self.log().count(" is ready") >= workers * len(PREDICTORS), "the models")
        for name in PREDICTORS:
            self.wait_for(name)
        return processes

    def status(self) -> Any:
        try:
            return self.http.get("/status").raise_for_status().json()
        except httpx.HTTPError:
            return None

    def wait_for(self, predictor: str) -> None:
        def is_ready() -> bool:
            return bool((status := self.status()) and status[predictor]["state"] == "ready")

        until(is_ready, f"the {predictor} predictor")

    def predict(self, text: str, **options: str) -> httpx.Response:
        return self.http.post("/api/v1/predict", json={"text": text, **options})

    def upload(self, contents: bytes | str, **form: str) -> httpx.Response:
        files = {
            "file": ("table.csv", contents.encode() if isinstance(contents, str) else contents)
        }
        return self.http.post("/api/v1/jobs", files=files, data={"predictor": "forest", **form})


@contextlib.contextmanager
def deployment(services: bool = False, **environment: str) -> Iterator[Deployment]:
    """In a scratch folder, and with a Redis and a PostgreSQL of its own if `services`."""
    with contextlib.ExitStack() as stack:
        if services:
            environment["REDIS_URL"] = stack.enter_context(Redis()).url
            environment["DATABASE_URL"] = stack.enter_context(Postgres()).url
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield stack.enter_context(Deployment(folder, **environment))
