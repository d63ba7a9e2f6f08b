"""The adapter predictor's network on a CPU: 8-bit, in ONNX Runtime, and without torch.

`export.py` derives it from the torch network on first use. It is kept in the user's cache folder.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from predictor.models.int8_cache import Int8Cache
from predictor.models.onnx_session import open_session
from predictor.models.tokenizer import Batch, WordTokenizer, batches, in_word_order
from predictor.runtime.threads import Pending, begin, thread_count
from predictor.text.sentences import Sentence

NETWORK, EMBEDDINGS = "network.onnx", "embeddings.npy"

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


NETWORKS = Int8Cache("network", "predictor.models.export", Int8Network)
