"""The adapter predictor's network on a CPU: 8-bit, in ONNX Runtime, and without torch.

`export.py` derives it from the torch network on first use. It is kept in the user's cache folder.
"""

import contextlib
import hashlib
import logging
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import platformdirs
from filelock import FileLock

from predictor.errors import ModelUnavailableError
from predictor.models.backbone import file_digest
from predictor.models.onnx_session import open_session
from predictor.models.tokenizer import TOKENIZER, Batch, WordTokenizer, batches, in_word_order
from predictor.runtime.processes import start_module
from predictor.runtime.threads import Pending, begin, thread_count
from predictor.text.sentences import Sentence

logger = logging.getLogger(__name__)

NETWORK, EMBEDDINGS = "network.onnx", "embeddings.npy"
REFUSED = 3
"""The status with which `export.py` ends when the last line that it printed is for the user."""

_CHECKSUMS = "checksums"
_OTHERS_KEPT = 3
_BATCH_PIECES = (48, 256)


class Int8Network:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = WordTokenizer(folder)
        self._session = open_session(folder / NETWORK)
        # Mapped, so that only the pieces in use take memory, once for all processes.
        self._embeddings = np.asarray(np.load(folder / EMBEDDINGS, mmap_mode="r"))

    def begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        windows = self._tokenizer.windows(sentences)
        # A short text is still parted, so that every core gets some of it.
        share = sum(window.size for window in windows) // (2 * thread_count())
        parts = list(batches(windows, int(np.clip(share, *_BATCH_PIECES))))
        running = [begin(self._run, batch, features) for batch in reversed(parts)][::-1]
        return lambda: in_word_order(parts, np.concatenate([part.result() for part in running]))

    def _run(self, batch: Batch, features: np.ndarray) -> np.ndarray:
        outputs: list[np.ndarray] = self._session.run(
            None, inputs(self._embeddings, batch, features)
        )
        return outputs[0]


def inputs(embeddings: np.ndarray, batch: Batch, features: np.ndarray) -> dict[str, np.ndarray]:
    rows = embeddings[batch.piece_ids]
    return {
        "pieces": rows["values"] * rows["scale"],
        "mask": batch.mask,
        "piece_words": batch.piece_words,
        "features": features[batch.rows],
    }


def cached_at(version: str) -> Path:
    """The folder where a version's int8 model is, or will be."""
    cache = os.environ.get("DWELLMAP_CACHE_DIR") or platformdirs.user_cache_dir("dwellmap", False)
    made_from = f"{version} {onnxruntime.__version__}"
    return (
        Path(cache).expanduser() / f"network-{hashlib.sha256(made_from.encode()).hexdigest()[:16]}"
    )


def load_int8(model: Path, version: str) -> Int8Network:
    """The int8 model, which is built if it is missing or damaged.

    Processes that start together build it once.
    """
    folder = cached_at(version)
    if network := _opened(folder):
        with contextlib.suppress(OSError):  # The cache may be read-only.
            os.utime(folder)
        return network
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if network := _opened(folder):
                return network
            if folder.exists():
                logger.warning("The adapter's cached int8 model is damaged, and is built again.")
            for stale in folder.parent.glob(f"{folder.name}*/"):
                shutil.rmtree(stale)
            by_use = sorted(folder.parent.glob("network-*/"), key=os.path.getmtime, reverse=True)
            for unused in by_use[_OTHERS_KEPT:]:
                shutil.rmtree(unused, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=folder.name, dir=folder.parent) as scratch:
                _export(model, draft := Path(scratch, "draft"))
                (draft / _CHECKSUMS).write_bytes(_checksums(draft, folder.name))
                draft.rename(folder)
    except OSError as error:
        raise ModelUnavailableError(unwritable(error)) from error
    return Int8Network(folder)


def unwritable(error: OSError) -> str:
    cause = (error.strerror or "the disk may be full").lower()
    return f"The adapter's int8 model cannot be saved in DWELLMAP_CACHE_DIR: {cause}."


def _opened(folder: Path) -> Int8Network | None:
    """The cached network, if it is as it was built. Damaged weights would load without an error."""
    try:
        is_whole = (folder / _CHECKSUMS).read_bytes() == _checksums(folder, folder.name)
        return Int8Network(folder) if is_whole else None
    except Exception:  # Neither tokenizers' errors nor ONNX Runtime's have a narrower base.
        return None


def _checksums(folder: Path, built_for: str) -> bytes:
    digests = [file_digest(folder / name) for name in (NETWORK, EMBEDDINGS, TOKENIZER)]
    return " ".join([built_for, *digests]).encode()


def _export(model: Path, out: Path) -> None:
    """Build the int8 model in a process of its own, which takes torch's memory with it."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    on_cpu = {"DWELLMAP_DEVICE": "cpu"}
    with start_module(
        "predictor.models.export", model, out, environment=on_cpu, **streams
    ) as child:
        try:
            said = child.communicate()[1].decode(errors="replace")
        finally:
            child.kill()
    if child.returncode == REFUSED:
        raise ModelUnavailableError(said.splitlines()[-1])
    if child.returncode:
        raise ModelUnavailableError(
            "The adapter's int8 model could not be built. `--exact` scores without it."
        ) from ChildProcessError(said[-2000:])
