"""What a benchmark reports."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from subprocess import Popen

import psutil


@dataclass(frozen=True)
class Sizes:
    words: int = 1_000_000
    """In the large table. The small one has a tenth."""
    repeats: int = 30
    sockets: int = 200
    load_seconds: int = 300


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        verdict = ""
        if self.at_least is not None:
            verdict = f"{'met' if self.value >= self.at_least else 'MISSED'}: {self.at_least:g}"
        if self.at_most is not None:
            verdict = f"{'met' if self.value <= self.at_most else 'MISSED'}: {self.at_most:g}"
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        return f"{self.what:<66}{value:>9} {self.unit:<9}{verdict}".rstrip()


@contextlib.contextmanager
def resident_mb(*processes: Popen[bytes]) -> Iterator[list[list[float]]]:
    """For each process, its memory with its children's, sampled ten times a second."""
    samples: list[list[float]] = [[] for _ in processes]
    watched, ended = [psutil.Process(process.pid) for process in processes], threading.Event()

    def sample() -> None:
        while True:
            for own, process in zip(samples, watched, strict=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    family = [process, *process.children()]
                    own.append(sum(member.memory_info().rss for member in family) / 10**6)
            if ended.wait(0.1):
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        ended.set()
        sampler.join()
