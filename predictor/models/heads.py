"""Regression heads: from a word's averaged pieces, and its features, to its measures."""

from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

_BINS = 6
_MEMBERS = 4
_WIDTH = 160
_CONTEXT_WIDTH = 32


class LinearHead(nn.Module):
    """The papers' head, which sees the backbone alone."""

    def __init__(self, hidden_size: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(hidden_size, outputs)

    def forward(self, states: Tensor, features: Tensor) -> Tensor:
        return cast(Tensor, self.linear(states)[None])


class LexicalHead(nn.Module):
    """An ensemble of small networks over the backbone's states and the lexical features.

    Each feature enters as a few ramps between its quantiles. That lets the networks draw any
    curve, and keeps a value beyond the training range from being extrapolated.

    The last `extra` columns of the features are a language model's states, and join the backbone's.
    """

    columns: Tensor
    ramp_start: Tensor
    ramp_width: Tensor
    state_mean: Tensor
    state_sd: Tensor

    def __init__(self, hidden_size: int, outputs: int, ramps: int, extra: int = 0) -> None:
        super().__init__()
        self.extra, hidden_size = extra, hidden_size + extra
        self.register_buffer("columns", torch.zeros(ramps, dtype=torch.long))
        self.register_buffer("ramp_start", torch.zeros(ramps))
        self.register_buffer("ramp_width", torch.ones(ramps))
        self.register_buffer("state_mean", torch.zeros(hidden_size))
        self.register_buffer("state_sd", torch.ones(hidden_size))
        self.context = nn.Linear(hidden_size, _MEMBERS * _CONTEXT_WIDTH, bias=False)
        self.context.weight.data *= 0.1
        self.members = nn.Sequential(
            _Parallel(ramps + _CONTEXT_WIDTH, _WIDTH),
            nn.SiLU(),
            nn.Dropout(0.15),
            _Parallel(_WIDTH, _WIDTH),
            nn.SiLU(),
            _Parallel(_WIDTH, outputs),
        )

    @classmethod
    def scaled_to(
        cls, states: Tensor, features: np.ndarray, outputs: int, extra: int = 0
    ) -> "LexicalHead":
        """An untrained head whose inputs are scaled to this data."""
        features, more = np.hsplit(features, [features.shape[1] - extra])
        quantiles = np.quantile(features, np.linspace(0, 0.999, _BINS + 1), axis=0)
        edges = [np.unique(column) for column in quantiles.T]
        columns = [column for column, its_edges in enumerate(edges) for _ in its_edges[1:]]
        head = cls(states.shape[1], outputs, len(columns), extra)
        states = torch.cat([states, torch.tensor(more, device=states.device)], dim=1)
        head.columns[:] = torch.tensor(columns)
        head.ramp_start[:] = torch.tensor(np.concatenate([e[:-1] for e in edges]))
        head.ramp_width[:] = torch.tensor(np.concatenate([np.diff(e) for e in edges]))
        head.state_mean[:] = states.mean(0)
        head.state_sd[:] = states.std(0) + 1e-3
        return head.to(states.device)

    def forward(self, states: Tensor, features: Tensor) -> Tensor:
        """Each member's predictions, as members by words by outputs."""
        ramps = ((features[:, self.columns] - self.ramp_start) / self.ramp_width).clamp(0, 1)
        if self.extra:
            states = torch.cat([states, features[:, -self.extra :]], dim=1)
        states = nn.functional.dropout(
            (states - self.state_mean) / self.state_sd, 0.3, self.training
        )
        context = self.context(states).unflatten(1, (_MEMBERS, _CONTEXT_WIDTH)).transpose(0, 1)
        if self.training:
            # The features must be able to stand alone, or the head memorises the training texts.
            context = context * (torch.rand_like(context[..., :1]) > 0.3)
        inputs = torch.cat([(2 * ramps - 1).expand(_MEMBERS, -1, -1), context], dim=2)
        return cast(Tensor, self.members(inputs))


class _Parallel(nn.Module):
    """One linear layer for each member, in one multiplication."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter((2 * torch.rand(_MEMBERS, inputs, outputs) - 1) / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(_MEMBERS, 1, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, inputs, self.weight)
