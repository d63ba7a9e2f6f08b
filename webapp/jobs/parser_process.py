"""The process that parses one upload, under caps on its time and memory. It has no Django.

It reads a `Request` as a line of JSON, and then the file. It writes an `Answer` as a line of JSON,
and then the text of a workbook's sheet. It ends by itself if the server does.
"""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

import psutil

from predictor import InputError
from predictor.tables import (
    Choices,
    Layout,
    Limits,
    Question,
    Reading,
    TableFile,
    UnclearError,
    understand,
)
from webapp.logs import Discreet

PREVIEW_ROWS, _FIRST_LINES = 8, 20
OUT_OF_TIME, OUT_OF_MEMORY = 3, 4
"""Exit statuses."""

_WATCH_SECONDS = 0.05


class Request(NamedTuple):
    name: str
    choices: dict[str, Any]
    limit_megabytes: int
    cpu_seconds: float
    memory_bytes: int
    server_pid: int


@dataclass
class Parse:
    """What a file is under some choices, as far as it can be read."""

    sheets: list[str] = field(default_factory=list)
    lines: list[tuple[int, str]] = field(default_factory=list)
    """Its first lines, among which the header can be chosen."""
    question: Question | None = None
    """What has to be answered before it can be read as a table."""
    preview: list[list[str]] = field(default_factory=list)
    """The header and the first rows."""
    layout: Layout | None = None
    reading: Reading | None = None

    def settled(self) -> tuple[Layout, Reading]:
        """The layout and the reading. Raises UnclearError while a question is open."""
        if not (self.layout and self.reading):
            raise UnclearError(self.question or Question("The file has not been read.", "sheet"))
        return self.layout, self.reading.settled()


class Answer(NamedTuple):
    parse: dict[str, Any] = {}
    size: int = 0
    """The size in bytes of the text that follows."""
    problem: str = ""
    errno: int = 0
    """The error number of a fault of the machine, such as a full disk."""


def parse(request: Request, received: BinaryIO, out: BinaryIO) -> None:
    choices, found = Choices(**request.choices), Parse()
    with TableFile(request.name, choices, Limits(request.limit_megabytes)) as file:
        try:
            found.layout, table = file.read(received)
            rows = [[cell[:200] for cell in row] for _, row in islice(table.rows(), PREVIEW_ROWS)]
            found.preview, found.reading = [table.header, *rows], understand(table, choices)
        except UnclearError as error:
            found.question = error.question
        except InputError as error:
            if len(file.sheets) < 2 or choices.roles or choices.columns or choices.intended:
                raise
            found.question = Question(str(error), "sheet")  # Another sheet may do.
        found.sheets = file.sheets
        lines = file.first_lines()[:_FIRST_LINES]
        found.lines = [(line, ", ".join(filter(None, row))[:60]) for line, row in lines]
        text = file.text if file.text and file.sheets and found.reading else lambda: iter(())
        _send(Answer(asdict(found), sum(map(len, text()))), out)
        out.writelines(text())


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
    threading.Thread(target=_watch, args=[request], daemon=True).start()
    if sys.platform == "linux":  # One huge allocation could fall between two looks.
        import resource

        with contextlib.suppress(ValueError):  # The system's limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (2 * request.memory_bytes,) * 2)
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
