"""Tables through the command and through the queue."""

import time
from collections.abc import Iterator
from pathlib import Path

from predictor import PREDICTORS
from tests.bench import baseline, corpus
from tests.bench.figures import Figure, Sizes, resident_mb
from tests.bench.library import TIMES_BASELINE
from tests.support.deployment import Deployment, deployment
from tests.support.services import until


def command_seconds(site: Deployment, table: Path, predictor: str) -> tuple[float, float]:
    """With its start-up, and its peak memory."""
    started = time.perf_counter()
    process = site.start("score", table, "--predictor", predictor, "-o", "scored.csv")
    with resident_mb(process) as (memory,):
        if process.wait():
            raise ChildProcessError(site.log())
    return time.perf_counter() - started, max(memory)


def downloaded_rows(site: Deployment, job: str) -> int:
    while site.http.get(job).json()["state"] == "running":
        time.sleep(0.25)
    with site.http.stream("GET", f"{job}/download") as download:
        return sum(part.count(b"\n") for part in download.raise_for_status().iter_bytes()) - 1


def _upload_seconds(site: Deployment, table: Path, words: int, name: str) -> tuple[float, float]:
    """From the job's start to its first result, and from sending the file to the last byte."""
    sent = time.perf_counter()
    job = site.upload(table.read_bytes(), predictor=name).headers["Location"]
    started = time.perf_counter()
    until(lambda: site.http.get(job).json()["done_words"], "the first result")
    first = time.perf_counter() - started
    if (rows := downloaded_rows(site, job)) != words:
        raise ChildProcessError(f"The download has {rows} rows for {words} words.\n{site.log()}")
    return first, time.perf_counter() - sent


def command(sizes: Sizes) -> Iterator[Figure]:
    """`dwellmap score` on the large table. With a GPU, this is the one measurement to run."""
    yield Figure("Baseline", baseline.words_a_second(), "words/s")
    with deployment() as site:
        table = corpus.write_table(site.folder, sizes.words)
        for name in PREDICTORS:
            rate = sizes.words / command_seconds(site, table, name)[0]
            yield Figure(f"{name}: `score` on {sizes.words:,} words", rate, "words/s")
            yield Figure(
                "  against baseline", rate / baseline.words_a_second(), "x", TIMES_BASELINE[name]
            )


def uploads(sizes: Sizes) -> Iterator[Figure]:
    """The same file through the command, and through new web and worker processes over Redis."""
    for name in PREDICTORS:
        for words in (sizes.words // 10, sizes.words):
            with deployment(services=True) as site:
                table = corpus.write_table(site.folder, words)
                by_command, command_mb = command_seconds(site, table, name)
                with resident_mb(*site.ready()) as (web, worker):
                    first, whole = _upload_seconds(site, table, words, name)
            yield Figure(f"{name}, {words:,} words: command", by_command, "s")
            yield Figure("  upload to the download's end", whole, "s")
            yield Figure(
                "  the upload's share of the command's rate", 100 * by_command / whole, "%", 80
            )
            yield Figure("  the job's start to its first result", first, "s", at_most=3)
            for part, peak in (("command", command_mb), ("web", max(web)), ("worker", max(worker))):
                yield Figure(f"  peak memory, {part}", peak, "MB")


def workers(sizes: Sizes) -> Iterator[Figure]:
    """Workers of one thread each, on PostgreSQL, until every word of a table is scored."""
    words, rates = sizes.words // 5, []
    for count in (1, 2):
        with deployment(services=True, DWELLMAP_THREADS="1") as site:
            table = corpus.write_table(site.folder, words).read_bytes()
            site.ready(count)
            started = time.perf_counter()
            job = site.upload(table, predictor=PREDICTORS[0]).headers["Location"]
            while site.http.get(job).json()["state"] == "running":
                time.sleep(0.5)
            rates.append(site.http.get(job).json()["done_words"] / (time.perf_counter() - started))
        yield Figure(f"{count} worker(s) of one thread", rates[-1], "words/s")
    yield Figure("Two against one", rates[1] / rates[0], "x", 1.7)
