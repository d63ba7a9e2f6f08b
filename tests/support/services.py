"""Starts Redis and PostgreSQL on loopback, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

from predictor import InputError

Value = TypeVar("Value")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def until(check: Callable[[], Value], what: str, seconds: float = 120) -> Value:
    deadline = time.monotonic() + seconds
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)
    return value


def find_program(*names: str) -> str:
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise InputError(f"{names[0]} is not installed.")


class Service(ABC):
    """Stopping it is as sudden as a crash, and it starts again on the same port."""

    url: str

    def __init__(self) -> None:
        self.port = free_port()

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    def __enter__(self) -> Self:
        self.folder = tempfile.mkdtemp()
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        if listening(self.port):
            self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    """It keeps nothing on disk, so it starts empty."""

    def __init__(self) -> None:
        super().__init__()
        self._program, self.url = find_program("redis-server"), f"redis://127.0.0.1:{self.port}/0"

    def start(self) -> None:
        command = [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._server = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        until(lambda: listening(self.port), "Redis")

    def stop(self) -> None:
        self._server.kill()
        self._server.wait()


class Postgres(Service):
    def __init__(self) -> None:
        super().__init__()
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")))
        self._program = find_program("pg_ctl", *debian)
        self._user = "postgres" if os.geteuid() == 0 else None  # It will not run as root.
        self.url = f"postgres://dwellmap@127.0.0.1:{self.port}/postgres"

    def _control(self, *arguments: str) -> None:
        command = [self._program, "--silent", "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True)

    def start(self) -> None:
        if not Path(self.folder, "data").exists():
            if self._user:
                shutil.chown(self.folder, self._user)
            self._control(
                "init", "-o", "--username=dwellmap --auth=trust --encoding=UTF8 --no-sync"
            )
        self._control("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder}")

    def stop(self) -> None:
        self._control("stop", "--mode=immediate")
