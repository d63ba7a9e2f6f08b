"""The adapter's language model on a CPU: 8-bit, in ONNX Runtime, and without torch."""

import json
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from predictor.models.causal.surprisal import HEAD_ROWS, LanguageModel
from predictor.models.int8_cache import Int8Cache
from predictor.models.onnx_session import open_session
from predictor.models.tokenizer import TOKENIZER
from predictor.runtime.supervision import interruptible

BODY, HEAD, EMBEDDINGS, CONFIG = "body.onnx", "head.onnx", "embeddings.npy", "config.json"


class Int8LanguageModel(LanguageModel):
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / CONFIG).read_text("utf-8"))
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        super().__init__(tokenizer, config["bos_token_id"], config["n_positions"], config["n_embd"])
        self._body, self._head = open_session(folder / BODY), open_session(folder / HEAD)
        # Mapped, so that only the tokens in use take memory, once for all processes.
        self._embeddings = np.asarray(np.load(folder / EMBEDDINGS, mmap_mode="r"))

    def run(self, tokens: np.ndarray, scored: np.ndarray) -> np.ndarray:
        outputs = self._body.run(None, {"tokens": self._embeddings[tokens].astype(np.float32)})
        last, middle = (states.reshape(-1, self.width) for states in outputs)
        bits = [
            self._head.run(None, {"states": last[part - 1], "targets": tokens.ravel()[part]})[0]
            for part in interruptible(np.split(scored, range(HEAD_ROWS, len(scored), HEAD_ROWS)))
        ]
        return np.hstack([np.concatenate(bits), middle[scored]])


LANGUAGE_MODELS = Int8Cache("lm", "predictor.models.causal.int8_export", Int8LanguageModel)
