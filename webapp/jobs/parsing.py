"""Has an upload parsed in a process of its own, when its turn comes."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import IO, Any, TypeVar
from weakref import WeakValueDictionary

import psutil
from django.conf import settings
from django.core.files import File

from predictor import InputError
from predictor.runtime import start_module
from predictor.tables import Choices
from webapp.database import query
from webapp.fair_use.clients import Client
from webapp.jobs.parser_process import OUT_OF_MEMORY, OUT_OF_TIME, Answer, Parse, Request
from webapp.models import rebuilt
from webapp.queues import FILES, size_class
from webapp.scheduling import NICENESS, let_others_pass

Value = TypeVar("Value")

_PROCESSES_A_CLASS = 2
_PART_BYTES = 2**20
_CLOCK_TIMES = 10
"""The multiple of its processor time that a parser may take on a busy machine."""

_places = [asyncio.Semaphore(_PROCESSES_A_CLASS) for _ in FILES]
_turns: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()
_threads = ThreadPoolExecutor(2 * _PROCESSES_A_CLASS * len(FILES), "parsing")


def caps(size: int) -> tuple[float, int]:
    """The processor seconds and the bytes of memory that parsing a file of this size may take."""
    return min(10 + 20 * size / 10**6, 600), min(400 * 10**6 + 30 * size, 2 * 10**9)


@contextlib.asynccontextmanager
async def parsed(
    file: "File[bytes]",
    name: str,
    choices: Choices,
    client: Client,
    fill: Callable[[], object] | None = None,
) -> AsyncIterator[tuple[Parse, AsyncIterator[bytes]]]:
    """What the parser found, and a sheet's text in parts. Leaving, or cancelling, kills it.

    A file waits only for files of its own size class, where a session has one place at a time.
    `fill` copies it from the database once its turn has come, so that waiting takes no disk.
    """
    size, limit = size_class(file.size), settings.UPLOAD_LIMITS.megabytes
    request = Request(name, asdict(choices), limit, *caps(file.size), os.getpid())
    async with _turns.setdefault((size, client.session), asyncio.Lock()), _places[size]:
        if fill:
            await query(fill)
        parser = _Parser(request)
        try:
            answer = await parser.answer(file)
            yield rebuilt(Parse, answer.parse), parser.parts(answer.size)
        finally:
            parser.end()


async def file_parts(file: IO[bytes]) -> AsyncIterator[bytes]:
    """An upload's own bytes, in parts."""

    def read() -> bytes:
        if len(part := file.read(_PART_BYTES)) == _PART_BYTES:
            let_others_pass()
        return part

    file.seek(0)
    while part := await _in_thread(read):
        yield part


class _Parser:
    def __init__(self, request: Request) -> None:
        self._request = request
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # NumPy's threads would each reserve memory.
        alone = {"OPENBLAS_NUM_THREADS": "1"}
        self._process: Any = start_module("webapp.jobs.parser_process", environment=alone, **pipes)
        with contextlib.suppress(psutil.Error):
            low = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else NICENESS
            psutil.Process(self._process.pid).nice(low)

    async def answer(self, file: IO[bytes]) -> Answer:
        try:
            async with asyncio.timeout(_CLOCK_TIMES * self._request.cpu_seconds):
                answer = await _in_thread(self._exchange, file)
        except TimeoutError:
            raise self._failure(OUT_OF_TIME) from None
        if answer.problem:
            raise InputError(answer.problem)
        if answer.errno:
            raise OSError(answer.errno, os.strerror(answer.errno))
        return answer

    async def parts(self, size: int) -> AsyncIterator[bytes]:
        for start in range(0, size, _PART_BYTES):
            yield await _in_thread(self._read, min(size - start, _PART_BYTES))

    def end(self) -> None:
        def reap() -> None:
            with contextlib.suppress(OSError), self._process:
                pass

        self._process.kill()
        _threads.submit(reap)

    def _exchange(self, file: IO[bytes]) -> Answer:
        # If it ends before it has read everything, it says why below.
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            pipe.write(json.dumps(self._request).encode() + b"\n")
            shutil.copyfileobj(file, pipe)
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            raise self._failure(self._process.wait())
        return Answer(*json.loads(line))

    def _read(self, size: int) -> bytes:
        part: bytes = self._process.stdout.read(size)
        if len(part) < size:
            raise self._failure(self._process.wait())
        if size == _PART_BYTES:  # A small file does not wait.
            let_others_pass()
        return part

    def _failure(self, status: int) -> Exception:
        # The workbook reader aborts when it is refused memory.
        causes = {OUT_OF_TIME: "time", OUT_OF_MEMORY: "memory", -signal.SIGABRT: "memory"}
        if cause := causes.get(status):
            return InputError(
                f"{self._request.name} takes more {cause} to read than a file of its size may. "
                "Save the sheet as CSV, or split it up."
            )
        return ChildProcessError(f"The parser ended with status {status}.")


async def _in_thread(work: Callable[..., Value], *arguments: object) -> Value:
    return await asyncio.get_running_loop().run_in_executor(_threads, work, *arguments)
