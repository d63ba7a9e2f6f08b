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
from functools import cache

import psutil

from predictor.errors import DwellmapError
from predictor.models.loading import load_model
from predictor.models.model import Model
from predictor.options import Options
from predictor.result import Result
from predictor.runtime.threads import thread_count
from predictor.tables.passages import Passage
from predictor.tables.table_scoring import Scorer, score_passages

_WORDS_A_PROCESS = 200_000
"""The fewest words that repay a process's start."""
_BYTES_A_PROCESS = 2 * 10**9
_GPU_BYTES_A_PROCESS = 2 * 10**9
"""A process's room on the card, for CUDA's context, the network and a full batch."""
_MOST_PROCESSES = 8


def useful_processes(words: int, model: Model) -> int:
    """How many processes the table repays, and the cores, the memory and the card have room for."""
    if model.options.lm:  # It may be of any size, and torch already uses every core.
        return 1
    card = model.free_gpu_bytes()
    # On a CPU, the adapter's network already keeps a second core busy beside each process.
    by_cores = thread_count() // (2 if model.options.predictor == "adapter" and card is None else 1)
    by_memory = psutil.virtual_memory().available // _BYTES_A_PROCESS
    by_card = _MOST_PROCESSES if card is None else card // _GPU_BYTES_A_PROCESS
    return max(1, min(by_cores, by_memory, by_card, words // _WORDS_A_PROCESS, _MOST_PROCESSES))


@contextlib.contextmanager
def process_pool(count: int, model: Model) -> Iterator[Scorer]:
    """A scorer whose processes each load the model. They are spawned, as CUDA survives no fork."""
    settings = {"DWELLMAP_THREADS": str(max(1, thread_count() // count))}
    if model.free_gpu_bytes() is None:
        settings["DWELLMAP_DEVICE"] = "cpu"
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (settings,))
    wanted = model.options, model.version
    try:
        yield lambda passages: pool.submit(_score, passages, *wanted).result
    except BrokenProcessPool as error:
        raise DwellmapError("A scoring process was killed. Try `--processes 1`.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(settings: dict[str, str]) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.environ.update(settings)
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _score(passages: Sequence[Passage], options: Options, version: str) -> list[Result]:
    return score_passages(_same_model(options, version), passages)()


@cache
def _same_model(options: Options, version: str) -> Model:
    """The model that the output names. Its folder may have been replaced, or the card be full."""
    model = load_model(options)
    if model.version != version:
        raise DwellmapError(
            f"A scoring process loaded {model.version}, not {version}. Try `--processes 1`."
        )
    return model
