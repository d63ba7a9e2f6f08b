"""The one trainer for adapters and heads, behind the shipped model and the papers' set-ups."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from predictor.models.device import mixed_precision
from predictor.models.encoder import Encoder
from predictor.models.heads import LexicalHead
from predictor.models.tokenizer import Batch, Window, batches

Step = TypeVar("Step")

_LOSSES: dict[str, Callable[..., Tensor]] = {
    "squared": nn.functional.mse_loss,
    "huber": partial(nn.functional.huber_loss, delta=1.5),
    "absolute": nn.functional.l1_loss,
}


@dataclass(frozen=True)
class Schedule:
    epochs: int
    """Passes that train the adapter and the head together."""
    rate: float = 1e-3
    head_rate: float = 1e-3
    batch_pieces: int = 256
    warm_epochs: int = 0
    """Cheap passes before those, which train the head alone on states that are worked out once."""
    warm_rate: float = 3e-3
    warm_words: int = 256
    loss: Literal["squared", "huber", "absolute"] = "squared"


@dataclass(frozen=True)
class TargetTensors:
    """Inputs, target values and weights, a row a word. A word or value of no weight is masked."""

    features: Tensor
    values: Tensor
    weights: Tensor
    chances: Tensor | None = None
    """Each word's chance of being in a pass, if not all are in each."""

    @classmethod
    def on(cls, device: torch.device, *arrays: np.ndarray) -> "TargetTensors":
        return cls(
            *(torch.as_tensor(array, dtype=torch.float32, device=device) for array in arrays)
        )

    def draw(self, rows: Tensor) -> Tensor:
        """The places in `rows` of those that are in one pass, in a random order."""
        order = torch.randperm(len(rows))
        if self.chances is None:
            return order
        return order[torch.rand(len(rows)) < self.chances[rows[order]].cpu()]

    def loss(self, head: nn.Module, states: Tensor, rows: Tensor | np.ndarray, name: str) -> Tensor:
        outputs = head(states, self.features[rows])
        errors = _LOSSES[name](outputs, self.values[rows].expand_as(outputs), reduction="none")
        return (errors * self.weights[rows]).mean()


def warm_head(
    head: LexicalHead, states: Tensor, targets: TargetTensors, schedule: Schedule
) -> None:
    mask = targets.weights.sum(1).nonzero()[:, 0]
    steps = [
        rows
        for _ in range(schedule.warm_epochs)
        for rows in mask[targets.draw(mask)].split(schedule.warm_words)
    ]
    groups = [
        (head.members.parameters(), schedule.warm_rate),
        (head.context.parameters(), schedule.warm_rate / 10),
    ]
    head.train()
    optimise(
        steps,
        lambda rows: targets.loss(head, states[rows], rows, schedule.loss),
        groups,
        "head",
        0.4,
    )
    head.eval()


def fit_network(
    encoder: Encoder,
    head: nn.Module,
    windows: Sequence[Window],
    targets: TargetTensors,
    schedule: Schedule,
) -> None:
    mask = targets.weights.sum(1).cpu().numpy() > 0
    windows = [w for w in windows if mask[w.first_row : w.first_row + len(w.words)].any()]

    def loss(batch: Batch) -> Tensor:
        with mixed_precision(encoder.device):
            states = encoder(batch)
        return targets.loss(head, states, batch.rows, schedule.loss)

    groups = [(encoder.parameters(), schedule.rate), (head.parameters(), schedule.head_rate)]
    head.train()
    first_rows = torch.tensor([window.first_row for window in windows])
    steps = shuffled_batches(windows, schedule, lambda: targets.draw(first_rows))
    optimise(steps, loss, groups, "adapter")
    head.eval()


def shuffled_batches(
    windows: Sequence[Window], schedule: Schedule, draw: Callable[[], Tensor] | None = None
) -> list[Batch]:
    """The batches of all epochs. `draw` gives the numbers of an epoch's windows, if not all."""
    steps = []
    for _ in range(schedule.epochs):
        # The sort by size is stable, so shuffling first varies who shares a batch.
        mixed = [windows[n] for n in (draw() if draw else torch.randperm(len(windows))).tolist()]
        epoch = list(batches(mixed, schedule.batch_pieces))
        steps += [epoch[index] for index in torch.randperm(len(epoch)).tolist()]
    return steps


def optimise(
    steps: Sequence[Step],
    loss: Callable[[Step], Tensor],
    groups: Sequence[tuple[Iterable[nn.Parameter], float]],
    title: str,
    decay: float = 0.01,
) -> None:
    """Run AdamW on each group of parameters at its rate, which rises briefly and falls to zero."""
    if not steps:
        return
    trainable = [
        {"params": [p for p in parameters if p.requires_grad], "lr": rate}
        for parameters, rate in groups
    ]
    optimiser = torch.optim.AdamW(trainable, weight_decay=decay, fused=True)
    rise = len(steps) // 10 + 1
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / rise, 1 - done / len(steps))
    )
    for step in tqdm(steps, title, disable=None, leave=False):
        optimiser.zero_grad()
        torch.autograd.backward(loss(step))
        optimiser.step()
        rates.step()
