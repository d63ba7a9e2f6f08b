"""Starts Dwellmap and Redis on loopback, for benchmarks and tests."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx

Value = TypeVar("Value")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def until(check: Callable[[], Value], what: str) -> Value:
    deadline = time.monotonic() + 120
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)
    return value


@contextlib.contextmanager
def redis_server(program: str, folder: Path) -> Iterator[str]:
    """An empty Redis, by its URL."""
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, *options], stdout=subprocess.DEVNULL) as server:
        try:
            until(listening, "Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


class Deployment:
    """Processes that share a folder of their own, and never the user's data or services."""

    def __init__(self, folder: Path, **environment: str) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        apart = {"DWELLMAP_DATA_DIR": str(folder / "data"), "REDIS_URL": "", "DATABASE_URL": ""}
        self.environment = os.environ | apart | environment
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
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

    def status(self) -> Any:
        try:
            return self.http.get("/status").json()
        except httpx.TransportError:
            return None

    def wait_for(self, predictor: str) -> None:
        until(lambda: self.status()[predictor]["state"] == "ready", f"the {predictor} predictor")

    def predict(self, text: str, **options: str) -> httpx.Response:
        return self.http.post("/api/v1/predict", json={"text": text, **options})

    def upload(self, contents: bytes | str, **form: str) -> httpx.Response:
        files = {
            "file": ("table.csv", contents.encode() if isinstance(contents, str) else contents)
        }
        return self.http.post("/api/v1/jobs", files=files, data={"predictor": "forest", **form})
