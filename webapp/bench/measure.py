"""The measurements. Each gives records for one table."""

import contextlib
import random
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

from predictor import InputError, predict
from webapp.bench import corpus
from webapp.bench.processes import Deployment, redis_server, until

Record = dict[str, Any]

_PASTES = ((200, 15), (12_000, 1))
"""Words in a text, and how many such texts to time."""


def single_texts(predictor: str) -> Iterator[Record]:
    """The median time for a new English text, warm, in Python and through the one-process app."""
    draw = random.Random(0)

    def median_ms(score: Callable[[str], object], size: int, repeats: int) -> int:
        times = []
        for _ in range(repeats):
            text = " ".join(corpus.words("en", size, draw))
            started = time.perf_counter()
            score(text)
            times.append(time.perf_counter() - started)
        return round(1000 * statistics.median(times))

    def in_python(text: str) -> object:
        return predict(text, None, predictor)

    def by_api(text: str) -> object:
        return site.predict(text, predictor=predictor).raise_for_status()

    in_python("Warm up on this.")
    with tempfile.TemporaryDirectory() as scratch, Deployment(Path(scratch)) as site:
        _start(site)
        for size, repeats in _PASTES:
            python_ms, api_ms = (median_ms(way, size, repeats) for way in (in_python, by_api))
            yield {"words": size, "python_ms": python_ms, "api_ms": api_ms}


def tables(predictor: str, sizes: Sequence[int]) -> Iterator[Record]:
    """A table of each size through the command, and through new web and worker processes."""
    redis = shutil.which("redis-server")
    if not redis:
        raise InputError("Measuring web and worker processes apart needs redis-server.")
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            corpus.write_table(table := folder / "table.csv", size)
            with redis_server(redis, folder) as url, Deployment(folder, REDIS_URL=url) as site:
                yield {
                    "words": size,
                    **_command(site, table, predictor),
                    **_upload(site, table, predictor, size),
                }


def _start(site: Deployment) -> dict[str, subprocess.Popen[bytes]]:
    processes = {"web": site.serve()}
    if site.environment["REDIS_URL"]:
        processes["worker"] = site.start("worker")
    site.wait_for("adapter")
    site.wait_for("forest")
    return processes


def _command(site: Deployment, table: Path, predictor: str) -> Record:
    started = time.perf_counter()
    process = site.start("score", table, "--predictor", predictor, "-o", "scored.csv")
    with _peak_memory({"command": process}) as peaks:
        if process.wait():
            raise ChildProcessError(site.log())
    return {"command_s": time.perf_counter() - started, **peaks}


def _upload(site: Deployment, table: Path, predictor: str, size: int) -> Record:
    """From sending the file to the last byte of the download."""
    with _peak_memory(_start(site)) as peaks:
        sent = time.perf_counter()
        job = site.upload(table.read_bytes(), predictor=predictor).headers["Location"]
        started = time.perf_counter()
        until(lambda: site.http.get(job).json()["done_words"], "the first result")
        first = time.perf_counter() - started
        while site.http.get(job).json()["state"] == "running":
            time.sleep(0.25)
        with site.http.stream("GET", f"{job}/download") as download:
            lines = sum(part.count(b"\n") for part in download.iter_bytes())
    if lines != size + 1:
        raise ChildProcessError(f"The download has {lines} lines for {size} words.\n{site.log()}")
    return {"upload_s": time.perf_counter() - sent, "first_result_s": first, **peaks}


@contextlib.contextmanager
def _peak_memory(processes: dict[str, subprocess.Popen[bytes]]) -> Iterator[Record]:
    """Resident memory, sampled twenty times a second."""
    watched = {f"{name}_mb": psutil.Process(process.pid) for name, process in processes.items()}
    peaks, ended = dict.fromkeys(watched, 0), threading.Event()

    def sample() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            while not ended.wait(0.05):
                for name, process in watched.items():
                    peaks[name] = max(peaks[name], process.memory_info().rss // 10**6)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peaks
    finally:
        ended.set()
        sampler.join()
