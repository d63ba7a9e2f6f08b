"""Trains a language adapter by masked language modelling."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from predictor.models.backbone import Backbone
from predictor.models.device import mixed_precision
from predictor.models.encoder import Encoder
from predictor.models.tokenizer import Batch
from predictor.text.sentences import Sentence
from predictor.training.optimisation import Schedule, optimise, shuffled_batches

SCHEDULE = Schedule(epochs=1, rate=2e-4)
_MASKED_SHARE = 0.15


def train_language_adapter(
    encoder: Encoder, backbone: Backbone, sentences: Sequence[Sentence], out: Path
) -> None:
    torch.manual_seed(0)
    encoder.use_adapters(None)
    windows = encoder.tokenizer.windows(sentences)
    # Guessing among the text's own pieces is far cheaper than among a quarter of a million.
    used = np.unique([piece for window in windows for word in window.words for piece in word])
    choices = torch.from_numpy(used).to(encoder.device)
    guess = AutoModelForMaskedLM.from_pretrained(backbone.fetch(), num_hidden_layers=1).lm_head
    guess.requires_grad_(False).to(encoder.device)
    guess.decoder.weight = torch.nn.Parameter(guess.decoder.weight[choices], requires_grad=False)
    guess.decoder.bias = torch.nn.Parameter(guess.decoder.bias[choices], requires_grad=False)

    def loss(batch: Batch) -> torch.Tensor:
        piece_ids, mask, piece_words = encoder.tensors(batch)
        draw = torch.rand(piece_ids.shape, device=encoder.device) + (piece_words == len(batch.rows))
        hidden = draw <= draw.min().clamp(min=_MASKED_SHARE)
        with mixed_precision(encoder.device):
            states = encoder.piece_states(
                piece_ids.masked_fill(hidden, encoder.tokenizer.mask_id), mask
            )
        answers = torch.searchsorted(choices, piece_ids[hidden])
        return torch.nn.functional.cross_entropy(guess(states[hidden].float()), answers)

    steps = shuffled_batches(windows, SCHEDULE)
    optimise(steps, loss, [(encoder.parameters(), SCHEDULE.rate)], "language adapter")
    out.parent.mkdir(parents=True, exist_ok=True)
    encoder.save_adapter(out)
