"""Derives the int8 language model from the torch one, and checks it against it.

python -m predictor.models.causal.int8_export MODEL_FOLDER NEW_FOLDER
"""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.linalg import hadamard
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from predictor.errors import ModelUnavailableError
from predictor.models.causal import in_int8
from predictor.models.causal.in_torch import TorchLanguageModel, in_bits, middle
from predictor.models.int8_cache import run_exporter
from predictor.models.quantisation import Int8Linear, write_int8
from predictor.models.tokenizer import TOKENIZER
from predictor.text.prepare import prepare_text
from predictor.text.samples import sample_words

MOST_MEAN_BITS = 0.1
_BLOCK = 64
_IN_FULL_PRECISION = (
    "transformer.h.0.",
    "transformer.h.1.attn.c_attn",
    "transformer.h.1.mlp.c_proj",
)
"""The early layers, whose rounding would cost more than all the others' together."""
_SAMPLE = Path(__file__).with_name("sample.txt")
"""Two model-written paragraphs: one to size the channels on, and one for the check."""


class RotatedLinear(Int8Linear):
    """The same linear map, on inputs that are centred, evened out and mixed in blocks.

    GPT-2's activations have spikes that 8 bits cannot hold. A Hadamard rotation spreads each over
    a block of channels, and the weights undo it.
    """

    def __init__(self, weight: Tensor, bias: Tensor | float, seen: Tensor) -> None:
        rotation = torch.tensor(hadamard(_BLOCK) / _BLOCK**0.5, dtype=torch.float32)
        centre = seen.mean(0)
        size = (seen.std(0).clamp(min=1e-3) / weight.std(1).clamp(min=1e-6)).sqrt()
        rotated = (weight.T * size).unflatten(1, (-1, _BLOCK)) @ rotation
        super().__init__(rotated.flatten(1).T, bias + centre @ weight)
        self.centre, self.shrink, self.rotation = map(nn.Parameter, (centre, 1 / size, rotation))

    def forward(self, states: Tensor) -> Tensor:
        blocks = ((states - self.centre) * self.shrink).reshape(-1, _BLOCK)
        return super().forward((blocks @ self.rotation).reshape(states.shape))


class ExactStart(nn.Module):
    """A layer whose output for the token that starts each window is a constant in full precision.

    That token's activations are hundreds of times the usual, and every later token attends to it.
    """

    def __init__(self, layer: nn.Module, first: Tensor) -> None:
        super().__init__()
        self.layer, self.first = layer, nn.Parameter(first)

    def forward(self, states: Tensor) -> Tensor:
        rest = self.layer(states[:, 1:])
        return torch.cat([self.first.expand(rest.shape[0], 1, -1), rest], dim=1)


class Body(nn.Module):
    """From the tokens' embeddings to their last and middle states."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.places, self.blocks, self.norm = transformer.wpe, transformer.h, transformer.ln_f

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        places = torch.arange(tokens.shape[1])
        mask = torch.where(places[:, None] < places, -1e9, 0.0)[None, None]
        states = [tokens + self.places(places)]
        for block in self.blocks:
            states.append(block(states[-1], attention_mask=mask)[0])
        return self.norm(states[-1]), middle(tuple(states))


class Head(nn.Module):
    """From last states to the next tokens' surprisal, and the entropy."""

    def __init__(self, linear: nn.Module) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, states: Tensor, targets: Tensor) -> Tensor:
        return in_bits(self.linear(states), targets)


@torch.no_grad()
def export(folder: Path, out: Path) -> None:
    exact = TorchLanguageModel.pinned(folder)
    paragraphs = _SAMPLE.read_text("utf-8").split("\n\n")
    # The channels' sizes change along a window, so the calibration nearly fills one.
    unusual = " ".join(sample_words("en", 350, 0, "small"))
    texts = " ".join([paragraphs[0], unusual, paragraphs[0]]), paragraphs[1]
    calibration, check = (prepare_text(text, "en").sentences for text in texts)
    wanted = exact.begin(check)().surprisal

    out.mkdir()
    shutil.copyfile(folder / TOKENIZER, out / TOKENIZER)
    shutil.copyfile(folder / in_int8.CONFIG, out / in_int8.CONFIG)
    model = exact.model
    embeddings = model.get_input_embeddings().weight
    np.save(out / in_int8.EMBEDDINGS, embeddings.half().numpy())

    seen: dict[nn.Module, tuple[Tensor, Tensor]] = {}
    layers = {
        name: it
        for name, it in model.named_modules()
        if isinstance(it, Conv1D | nn.LayerNorm) and not name.startswith(_IN_FULL_PRECISION)
    }
    hooks = [
        layer.register_forward_hook(lambda it, given, got: seen.update({it: (given[0][0], got[0])}))
        for layer in layers.values()
    ]
    exact.begin(calibration)()
    for hook in hooks:
        hook.remove()
    last = seen[model.transformer.ln_f][1]
    for name, layer in layers.items():
        given, got = seen[layer]
        new: nn.Module = layer
        if isinstance(layer, Conv1D):
            new = RotatedLinear(layer.weight, layer.bias, given[1:])
        is_read_later = name.endswith(("c_attn", "ln_f"))
        model.set_submodule(name, ExactStart(new, got[:1].clone()) if is_read_later else new)
    for block in model.transformer.h:
        block.mlp.act = nn.GELU("tanh")  # The same function, as one operator.

    grid, rows = {0: "windows", 1: "length"}, {0: "rows"}
    inputs = {"tokens": embeddings[None, :9].expand(2, -1, -1).numpy().copy()}
    axes = dict.fromkeys(("tokens", "last", "middle"), grid)
    write_int8(Body(model.transformer), inputs, axes, out / in_int8.BODY, all_bits=True)
    # What all logits share changes no probability, and would use up the weights' range.
    head = Head(RotatedLinear((embeddings - embeddings.mean(0)).T, 0, last[1:]))
    inputs = {"states": last[:9].numpy(), "targets": np.arange(9)}
    axes = dict.fromkeys(("states", "targets", "bits"), rows)
    write_int8(head, inputs, axes, out / in_int8.HEAD, all_bits=True)

    difference = np.abs(in_int8.Int8LanguageModel(out).begin(check)().surprisal - wanted).mean()
    if not difference < MOST_MEAN_BITS:
        raise ModelUnavailableError(
            f"The adapter's int8 language model is off by {difference:.2f} bits on this machine, "
            "so it is not used. `--exact` scores without it."
        )


if __name__ == "__main__":
    run_exporter(export)
