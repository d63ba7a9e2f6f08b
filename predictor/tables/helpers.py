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
from pathlib import Path

import psutil

from predictor.errors import DwellmapError
from predictor.models.base import Model, load_model
from predictor.tables.passages import Passage
from predictor.tables.results import Result, Scorer, score_passages
from predictor.threads import thread_count

_WORDS_A_PROCESS = 200_000
"""Fewer would not repay its start."""
_BYTES_A_PROCESS = 2 * 10**9
_GPU_BYTES_A_PROCESS = 2 * 10**9
"""For CUDA's context, the network and a full batch."""
_MOST_PROCESSES = 8


def useful_processes(words: int, model: Model) -> int:
    """How many processes the table repays, and the cores, the memory and the card have room for."""
    card = model.free_gpu_bytes()
    # On a CPU, the adapter's network already keeps a second core busy beside each process.
    by_cores = thread_count() // (2 if model.folder.name == "adapter" and card is None else 1)
    by_memory = psutil.virtual_memory().available // _BYTES_A_PROCESS
    by_card = _MOST_PROCESSES if card is None else card // _GPU_BYTES_A_PROCESS
    return max(1, min(by_cores, by_memory, by_card, words // _WORDS_A_PROCESS, _MOST_PROCESSES))


@contextlib.contextmanager
def helpers(count: int, model: Model, exact: bool) -> Iterator[Scorer]:
    """Each loads the model for itself. They are spawned, as CUDA does not survive a fork."""
    settings = {"DWELLMAP_THREADS": str(max(1, thread_count() // count))}
    if model.free_gpu_bytes() is None:
        settings["DWELLMAP_DEVICE"] = "cpu"
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (settings,))
    wanted = model.folder, exact, model.version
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


def _score(passages: Sequence[Passage], folder: Path, exact: bool, version: str) -> list[Result]:
    return score_passages(_same_model(folder, exact, version), passages)()


@cache
def _same_model(folder: Path, exact: bool, version: str) -> Model:
    """The model that the output names. Its folder may have been replaced, or the card be full."""
    model = load_model(folder.name, folder.parent, exact)
    if model.version != version:
        raise DwellmapError(
            f"A scoring process loaded {model.version}, not {version}. Try `--processes 1`."
        )
    return model
