"""The adapter predictor's network in torch: as it is trained, and as it runs on a GPU."""

import gc
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from predictor.errors import ModelUnavailableError
from predictor.models.backbone import Backbone
from predictor.models.device import fall_back
from predictor.models.encoder import BATCH_PIECES, Encoder
from predictor.models.folder import Manifest
from predictor.models.heads import LexicalHead
from predictor.models.tokenizer import MAX_WINDOW_PIECES, Window, batches, in_word_order
from predictor.runtime.threads import Pending, begin
from predictor.text.sentences import Sentence

_ADAPTER, _HEAD = "adapter", "head.safetensors"
_TRIAL = Sentence("en", ["Trial"], [0], 0, 0, 0)


def save_network(folder: Path, encoder: Encoder, head: LexicalHead) -> None:
    encoder.save_adapter(folder / _ADAPTER)
    save_file(head.state_dict(), folder / _HEAD)


class Network:
    def __init__(self, encoder: Encoder, head: torch.nn.Module) -> None:
        self.encoder, self.head = encoder, head
        self.batch_pieces = BATCH_PIECES[encoder.device.type]
        self._busy = threading.Lock()

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, half: bool = False) -> "Network":
        """The folder's network. `half` is the backbone's precision; the head's is always full."""
        settings = manifest.settings
        try:
            encoder = Encoder(Backbone(**settings["backbone"]), settings["layers"], half=half)
            encoder.use_adapters(folder / _ADAPTER)
            weights, extra = load_file(folder / _HEAD), settings.get("state_width", 0)
            sizes = encoder.hidden_size, len(manifest.measures), len(weights["columns"]), extra
            head = LexicalHead(*sizes)
            head.load_state_dict(weights)
            return cls(encoder, head.eval().to(encoder.device))
        except (OSError, ValueError, SafetensorError) as error:
            raise ModelUnavailableError(
                "The adapter predictor's files, or its backbone's, are missing or damaged."
            ) from error

    @classmethod
    def load_on_gpu(cls, folder: Path, manifest: Manifest, half: bool) -> "Network | None":
        """The network once it has run on the card, or None after falling back to the CPU."""

        def tried() -> Network:
            network = cls.load(folder, manifest, half)
            width = len(manifest.features) + manifest.settings.get("state_width", 0)
            network.begin([_TRIAL], np.zeros((1, width), np.float32))()
            return network

        try:
            return tried()
        except ModelUnavailableError:
            raise
        except RuntimeError as error:  # A full card fails in torch, in CUDA or in cuBLAS.
            fall_back(error)
        gc.collect()
        torch.cuda.empty_cache()
        return None

    def free_gpu_bytes(self) -> int | None:
        device = self.encoder.device
        return torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else None

    def begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        """Start inference, which gives the mean of the head's members for each word."""
        return begin(self._run, self.encoder.tokenizer.windows(sentences), features).result

    def run(self, sentences: Sequence[Sentence], features: np.ndarray) -> np.ndarray:
        """The same in this thread, where an autocast holds."""
        return self._run(self.encoder.tokenizer.windows(sentences), features)

    def _run(self, windows: list[Window], features: np.ndarray) -> np.ndarray:
        with self._busy:
            while True:
                try:
                    return self._in_batches(windows, features)
                except torch.OutOfMemoryError:
                    if self.batch_pieces <= MAX_WINDOW_PIECES:
                        raise
                # Outside the handler, whose traceback holds the failed batch's tensors.
                self.batch_pieces //= 2
                torch.cuda.empty_cache()

    @torch.no_grad()
    def _in_batches(self, windows: list[Window], features: np.ndarray) -> np.ndarray:
        parts = list(batches(windows, self.batch_pieces))
        inputs = torch.from_numpy(features).to(self.encoder.device)
        outputs = [self.head(self.encoder(batch), inputs[batch.rows]).mean(0) for batch in parts]
        return in_word_order(parts, torch.cat(outputs).float().cpu().numpy())
