"""The process that parses one upload, under caps on its time and memory. It has no Django.

It reads a `Request` as a line of JSON, and then the file. It writes an `Answer` as a line of JSON,
and then the file's text. It ends by itself if the server does.
"""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from itertools import islice
from typing import BinaryIO, NamedTuple

import psutil

from predictor import InputError
from predictor.tables import ColumnRoles, Limits, chosen_names, guess_roles, read_table, text_source
from webapp.logs import Discreet

PREVIEW_ROWS = 8
OUT_OF_TIME, OUT_OF_MEMORY = 3, 4
"""Exit statuses."""

_WATCH_SECONDS = 0.05


class Request(NamedTuple):
    name: str
    sheet: str | None
    choices: ColumnRoles
    limit_megabytes: int
    cpu_seconds: float
    memory_bytes: int
    server_pid: int


class Answer(NamedTuple):
    preview: list[list[str]] = []
    """The header and the first rows."""
    roles: list[str] = []
    size: int = 0
    """The size in bytes of the text that follows."""
    problem: str = ""
    errno: int = 0
    """The error number of a fault of the machine, such as a full disk."""


def parse(request: Request, received: BinaryIO, out: BinaryIO) -> None:
    limits = Limits(request.limit_megabytes)
    with text_source(received, request.name, request.sheet, limits) as source:
        table = read_table(source, request.name, chosen_names(request.choices))
        rows = [[cell[:200] for cell in row] for _, row in islice(table.rows(), PREVIEW_ROWS)]
        roles = guess_roles(table, request.choices)
        _send(Answer([table.header, *rows], roles, sum(map(len, source()))), out)
        out.writelines(source())


def _send(answer: Answer, out: BinaryIO) -> None:
    out.write(json.dumps(answer).encode() + b"\n")


def _watch(request: Request) -> None:
    """End this process once it passes a cap, or the server has gone."""
    with contextlib.suppress(psutil.NoSuchProcess):
        own, server = psutil.Process(), psutil.Process(request.server_pid)
        while server.status() != psutil.STATUS_ZOMBIE:
            if time.process_time() > request.cpu_seconds:
                os._exit(OUT_OF_TIME)
            if own.memory_info().rss > request.memory_bytes:
                os._exit(OUT_OF_MEMORY)
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends Ctrl-C here too.
    request = Request(*json.loads(sys.stdin.buffer.readline()))
    if sys.platform == "linux":  # One huge allocation could fall between two looks.
        import resource

        with contextlib.suppress(ValueError):  # The system's limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (2 * request.memory_bytes,) * 2)
    threading.Thread(target=_watch, args=[request], daemon=True).start()
    try:
        parse(request, sys.stdin.buffer, sys.stdout.buffer)
    except InputError as error:
        _send(Answer(problem=str(error)), sys.stdout.buffer)
    except OSError as error:
        _send(Answer(errno=error.errno or -1), sys.stdout.buffer)
    except MemoryError:
        return OUT_OF_MEMORY
    sys.stdout.buffer.flush()
    return 0


if __name__ == "__main__":
    status = 1
    try:
        status = main()
    except BrokenPipeError:  # The server has gone.
        pass
    except Exception:
        print(Discreet().formatException(sys.exc_info()), file=sys.stderr, flush=True)
    os._exit(status)
