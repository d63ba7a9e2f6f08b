"""One visitor's short pastes and small upload, beside the heaviest things that another may send."""

import contextlib
import io
import random
import statistics
import string
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from typing import Any

import numpy as np
from xlsxwriter import Workbook

from predictor.text.samples import sample_words
from tests.bench import corpus
from tests.bench.figures import Figure, Sizes
from tests.support.deployment import Deployment, deployment

Load = Callable[[Deployment], object]
"""Sends its work, and returns when the site has done it."""

_WORKBOOKS = 20
_PAUSE_SECONDS = 0.05


def workbook(rows: int, ordinary: bool) -> bytes:
    """Rows of a sentence, or of one word and an empty, formatted cell in column BXX."""
    book = Workbook(file := io.BytesIO(), {"in_memory": True})
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    sheet.write_row(0, 0, ["item", "text"] if ordinary else ["word"])
    words = iter(sample_words("en", 8 * rows, rows))
    for row in range(1, rows + 1):
        if ordinary:
            sheet.write_row(row, 0, [row, " ".join(islice(words, 8))])
        else:
            sheet.write(row, 0, "dog")
            sheet.write_blank(f"BXX{row + 1}", None, bold)
    book.close()
    return file.getvalue()


def _together(times: int, work: Callable[[], object]) -> None:
    with ThreadPoolExecutor(times) as pool:
        for running in [pool.submit(work) for _ in range(times)]:
            running.result()


def _finished(site: Deployment, table: bytes | str, **form: str) -> str:
    job = site.upload(table, **form).raise_for_status().headers["Location"]
    while (state := site.http.get(job).json())["state"] == "running":
        time.sleep(0.05 if len(table) < 1000 else 1)
    if state["state"] != "done":
        raise ChildProcessError(state["error"])
    return job


def _loads(sizes: Sizes) -> dict[str, Load]:
    rows, draw = sizes.words // 50, random.Random(0)
    sparse, ordinary = workbook(rows, False), workbook(rows * 43 // 100, True)
    regions = f"text\n{'|'.join(['the dog'] * (rows // 2))}\n"
    table = "text\n" + "\n".join(islice(corpus.pastes(20, seed=9), rows // 4))

    def many_regions(site: Deployment) -> None:
        job = _finished(site, regions, predictor="adapter")
        page = site.http.get(job).json()["page"]
        for path in (f"{page}/texts/1", f"{page}/insights", f"{job}/download"):
            site.http.get(path).raise_for_status()

    def long_words(site: Deployment) -> None:
        words = ("".join(draw.choices(string.ascii_lowercase, k=79)) for _ in range(rows // 16))
        site.predict(" ".join(words), language="en").raise_for_status()

    def downloads(site: Deployment) -> None:
        job = _finished(site, table)
        endings = cycle(["csv", "xlsx"])
        _together(4, lambda: site.http.get(f"{job}/download?format={next(endings)}"))

    return {
        f"{_WORKBOOKS} sparse workbooks of {len(sparse) // 1000} KB": lambda site: _together(
            _WORKBOOKS, lambda: _finished(site, sparse, language="en")
        ),
        f"{_WORKBOOKS} ordinary workbooks of {len(ordinary) // 1000} KB": lambda site: _together(
            _WORKBOOKS, lambda: _finished(site, ordinary)
        ),
        f"a text of {rows // 2:,} regions, viewed and downloaded": many_regions,
        f"two pastes of {rows // 16:,} words of 79 letters": lambda site: _together(
            2, lambda: long_words(site)
        ),
        f"a table of {5 * rows:,} words, and four downloads": downloads,
    }


@contextlib.contextmanager
def _beside(site: Deployment, load: Load) -> Iterator[threading.Event]:
    """Keeps the load going, and gives an event that is set once it has run through."""
    ran, enough = threading.Event(), threading.Event()

    def again_and_again() -> None:
        try:
            while not enough.is_set():
                load(site)
                ran.set()
        finally:
            ran.set()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(again_and_again)
        try:
            yield ran
        finally:
            enough.set()
        running.result()


def _seconds(work: Callable[..., Any], *arguments: object) -> float:
    time.sleep(_PAUSE_SECONDS)
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def neighbours(sizes: Sizes) -> Iterator[Figure]:
    """New 20-word pastes through the API of the one-process app, idle and beside each load."""
    loads, texts = _loads(sizes), iter(list(islice(corpus.pastes(20, seed=8), 20_000)))
    with deployment() as site:
        site.ready()

        def paste() -> float:
            return _seconds(lambda text: site.predict(text).raise_for_status(), next(texts))

        def upload() -> float:
            return _seconds(_finished, site, "text\n" + "\n".join(islice(texts, 2)))

        for _ in range(30):
            paste()
        idle = statistics.median(paste() for _ in range(3 * sizes.repeats))
        yield Figure("Idle: a paste, median", 1000 * idle, "ms")
        yield Figure("  a two-row upload", max(upload() for _ in range(3)), "s")
        for name, load in loads.items():
            pastes: list[float] = []
            uploads: list[float] = []
            with _beside(site, load) as ran:
                while not ran.is_set() or len(pastes) < 3 * sizes.repeats:
                    pastes += [paste() for _ in range(sizes.repeats)]
                    uploads.append(upload())
            busy = float(np.percentile(pastes, 95))
            yield Figure(f"Beside {name}: p95", 1000 * busy, "ms")
            yield Figure("  against the idle median", busy / idle, "x", at_most=3)
            yield Figure(f"  the slowest of {len(pastes)}", 1000 * max(pastes), "ms")
            yield Figure("  a two-row upload, at worst", max(uploads), "s")
