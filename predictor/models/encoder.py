"""A frozen backbone with bottleneck adapters, giving one vector a word."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import adapters
import torch
import transformers
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from predictor.errors import ModelUnavailableError
from predictor.models.backbone import Backbone
from predictor.models.device import pick_device
from predictor.models.tokenizer import Batch, WordTokenizer, batches
from predictor.text.sentences import Sentence

Pooling = Literal["mean", "first"]

TASK = "reading"
LANGUAGE = "language"
BATCH_PIECES = {"cpu": 1024, "cuda": 32768}
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
"""The attention kernels allowed. cuDNN's plans anew for each shape, and few batches share one."""

# It reports the layers that we leave out on purpose as if that were a fault.
transformers.logging.set_verbosity_error()
logging.getLogger("adapters").setLevel(logging.ERROR)


class Encoder(nn.Module):
    """The backbone with its adapters and tokenizer.

    Each predictor has its own, as a model's active adapters are state that callers share.
    """

    def __init__(
        self, backbone: Backbone, layers: int | None, pooling: Pooling = "mean", half: bool = False
    ) -> None:
        super().__init__()
        folder = backbone.fetch()
        self.tokenizer = WordTokenizer(folder)
        self.pooling = pooling
        self.device = pick_device()
        self._dtype = torch.float16 if half else torch.float32
        depth = {"num_hidden_layers": layers} if layers else {}
        self.model = transformers.AutoModel.from_pretrained(
            folder, add_pooling_layer=False, use_safetensors=True, **depth
        )
        adapters.init(self.model)
        self.model.requires_grad_(False).eval().to(self.device, self._dtype)

    @property
    def hidden_size(self) -> int:
        return int(self.model.config.hidden_size)

    def use_adapters(self, task: Path | str | None, language: Path | str | None = None) -> None:
        """Replace the adapters. Each is a folder or an AdapterHub name; no task means a new one.

        The task adapter is left trainable, stacked on the language adapter if there is one.
        """
        for name in list(self.model.adapters_config):
            self.model.delete_adapter(name)
        stack = []
        for name, source in ((LANGUAGE, language), (TASK, task)):
            if source:
                self._load_adapter(source, name)
            elif name == TASK:
                self.model.add_adapter(name, adapters.SeqBnConfig())
            else:
                continue
            stack.append(name)
        self.model.train_adapter(TASK)
        self.model.set_active_adapters(adapters.Stack(*stack))
        self.model.eval().to(self.device, self._dtype)

    def _load_adapter(self, source: Path | str, name: str) -> None:
        try:
            self.model.load_adapter(str(source), load_as=name, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise ModelUnavailableError(f"The adapter {source} could not be loaded.") from error

    def save_adapter(self, folder: Path) -> None:
        # The library would record the backbone's place on this machine.
        self.model.config.name_or_path = self.model.config.model_type
        self.model.save_adapter(str(folder), TASK, use_safetensors=True)

    def piece_states(self, piece_ids: Tensor, mask: Tensor) -> Tensor:
        with sdpa_kernel(_ATTENTION):
            states: Tensor = self.model(piece_ids, mask).last_hidden_state
        return states

    def tensors(self, batch: Batch) -> list[Tensor]:
        arrays = (batch.piece_ids, batch.mask, batch.piece_words)
        return [torch.from_numpy(array).to(self.device) for array in arrays]

    def forward(self, batch: Batch) -> Tensor:
        """A vector for each of the batch's rows."""
        piece_ids, mask, piece_words = self.tensors(batch)
        states = self.piece_states(piece_ids, mask).flatten(0, 1).float()
        words, nowhere = piece_words.flatten(), len(batch.rows)
        if self.pooling == "first":
            words = words.where(words != words.roll(1), nowhere)
        totals = states.new_zeros(nowhere + 1, self.hidden_size).index_add(0, words, states)
        return (totals / torch.bincount(words)[:, None])[:nowhere]

    def batches(self, sentences: Sequence[Sentence]) -> list[Batch]:
        return list(batches(self.tokenizer.windows(sentences), BATCH_PIECES[self.device.type]))

    @torch.no_grad()
    def word_states(self, sentences: Sequence[Sentence]) -> Tensor:
        words = sum(len(sentence.words) for sentence in sentences)
        states = torch.empty(words, self.hidden_size, device=self.device)
        for batch in self.batches(sentences):
            states[batch.rows] = self(batch)
        return states
