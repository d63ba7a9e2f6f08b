"""A causal language model in torch and full precision: the pinned one, or one that a user names."""

import math
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor

from predictor.errors import InputError, ModelUnavailableError
from predictor.models.causal.surprisal import HEAD_ROWS, MAX_WINDOW_TOKENS, LanguageModel
from predictor.models.device import fall_back, pick_device
from predictor.models.tokenizer import TOKENIZER

_GPU_BATCH_TOKENS = 2048
_SMALL_FILES = ["*.json", "*.txt", "*.model"]

transformers.logging.set_verbosity_error()


def in_bits(logits: Tensor, targets: Tensor) -> Tensor:
    """For each row of logits, its target's surprisal and the entropy."""
    logits = logits - logits.amax(1, keepdim=True)
    odds = logits.exp()
    total = odds.sum(1, keepdim=True)
    expected = (odds * logits).sum(1, keepdim=True) / total
    return (total.log() - torch.cat([logits.gather(1, targets[:, None]), expected], 1)) / math.log(
        2
    )


class TorchLanguageModel(LanguageModel):
    def __init__(self, model: Any, tokenizer: Tokenizer, start_token: int, width: int = 0) -> None:
        positions = getattr(model.config, "max_position_embeddings", None) or MAX_WINDOW_TOKENS
        super().__init__(tokenizer, start_token, positions, width)
        self.model, self._busy = model.eval(), threading.Lock()
        try:
            model.to(pick_device())
        except torch.OutOfMemoryError as error:
            model.to(fall_back(error))
        if model.device.type == "cuda":
            self.batch_tokens = _GPU_BATCH_TOKENS

    @classmethod
    def pinned(cls, folder: Path) -> "TorchLanguageModel":
        """The model that the adapter reads, which also gives its states."""
        try:
            model = transformers.GPT2LMHeadModel.from_pretrained(folder, use_safetensors=True)
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        except Exception as error:  # The errors of tokenizers have no narrower base.
            raise ModelUnavailableError(
                "The files of the adapter's language model are missing or damaged."
            ) from error
        return cls(model, tokenizer, model.config.bos_token_id, model.config.hidden_size)

    @torch.no_grad()
    def run(self, tokens: np.ndarray, scored: np.ndarray) -> np.ndarray:
        with self._busy:
            given, places = (torch.from_numpy(it).to(self.model.device) for it in (tokens, scored))
            outputs = self.model(given, output_hidden_states=bool(self.width), use_cache=False)
            logits, targets = outputs.logits.flatten(0, 1), given.flatten()
            columns = [
                torch.cat([in_bits(logits[n - 1], targets[n]) for n in places.split(HEAD_ROWS)])
            ]
            if self.width:
                columns.append(middle(outputs.hidden_states).flatten(0, 1)[places])
            return torch.cat(columns, 1).cpu().numpy()


def middle(hidden_states: tuple[Tensor, ...]) -> Tensor:
    return hidden_states[len(hidden_states) // 2]


@lru_cache(maxsize=2)
def named_language_model(name: str) -> TorchLanguageModel:
    """The causal model in a folder, or of a name on huggingface.co. None of its code is run."""
    try:
        model, missing, tokenizer = _opened(name)
    except Exception as error:  # Each library and kind of model fails in its own way.
        cause = str(error).strip().partition("\n")[0][:200]
        raise ModelUnavailableError(
            f"The language model {name[:200]!r} could not be loaded. Name a causal model on "
            f"huggingface.co, or its folder. {cause}"
        ) from error
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    if missing or not _is_causal(model):
        raise InputError(f"{name} is not a causal language model, so it gives no surprisal.")
    if start is None or not tokenizer.is_fast:
        raise InputError(f"{name} needs a fast tokenizer, with a token that starts or ends a text.")
    return TorchLanguageModel(model, tokenizer.backend_tokenizer, start)


def _opened(name: str) -> tuple[Any, list[str], Any]:
    """The model, the weights that its files lack, and its tokenizer.

    transformers is only ever given a folder, as with a name it calls the hub on every use.
    """
    from huggingface_hub import snapshot_download

    def from_folder(folder: Path | str) -> tuple[Any, list[str], Any]:
        safely = {"trust_remote_code": False, "local_files_only": True}
        loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **safely
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        return loaded[0], loaded[1]["missing_keys"], tokenizer

    if Path(name).expanduser().is_dir():
        return from_folder(Path(name).expanduser())
    try:
        return from_folder(snapshot_download(name, local_files_only=True))
    except (OSError, ValueError, TypeError):  # It is not here, or only in part.
        for weights in ("model*.safetensors", "pytorch_model*.bin"):
            folder = snapshot_download(
                name, allow_patterns=[*_SMALL_FILES, weights], ignore_patterns="*/*"
            )
            if any(Path(folder).glob(weights)):
                break
        return from_folder(folder)


@torch.no_grad()
def _is_causal(model: Any) -> bool:
    """Whether a token leaves the prediction before it alone. A masked model loads, and does not."""
    first, second = model.eval()(torch.tensor([[5, 6, 7], [5, 6, 8]])).logits[:, 1]
    return bool(torch.allclose(first, second, atol=1e-3))
