"""Scores a large table in several processes, as preparing text keeps one to a single core."""

import contextlib
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import psutil

from predictor.errors import DwellmapError
from predictor.models.base import load_model
from predictor.tables.passages import Passage
from predictor.tables.results import Result, Scorer, score_passages
from predictor.threads import thread_count

_WORDS_A_PROCESS = 200_000
"""Fewer would not repay its start."""
_BYTES_A_PROCESS = 2 * 10**9
_MOST_PROCESSES = 8


def useful_processes(words: int, predictor: str) -> int:
    """The adapter's network already keeps a second core busy beside each process."""
    by_cores = thread_count() // (1 if predictor == "forest" else 2)
    by_memory = psutil.virtual_memory().available // _BYTES_A_PROCESS
    return max(1, min(by_cores, words // _WORDS_A_PROCESS, by_memory, _MOST_PROCESSES))


@contextlib.contextmanager
def helpers(count: int, predictor: str, models: Path | None, exact: bool) -> Iterator[Scorer]:
    """Each loads the model for itself. They are spawned, as CUDA does not survive a fork."""
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(count, spawn, _start, (max(1, thread_count() // count),))
    try:
        yield lambda passages: pool.submit(_score, passages, predictor, models, exact).result
    except BrokenProcessPool as error:
        raise DwellmapError("A scoring process was killed. Try `--processes 1`.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(threads: int) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.environ["DWELLMAP_THREADS"] = str(threads)
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _score(
    passages: Sequence[Passage], predictor: str, models: Path | None, exact: bool
) -> list[Result]:
    return score_passages(load_model(predictor, models, exact), passages)()
