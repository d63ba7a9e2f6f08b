"""Trains a set-up on the shared task's scale and predicts other files with it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from predictor.models.device import mixed_precision
from predictor.models.encoder import Encoder
from predictor.models.heads import LexicalHead, LinearHead
from predictor.models.network import Network
from predictor.papers.language_adapter import train_language_adapter
from predictor.papers.setups import TRAINED_HERE, Setup
from predictor.training.corpora import TASK_LABELS, Dataset
from predictor.training.optimisation import TargetTensors, fit_network, warm_head


def run_setup(
    setup: Setup, train: Dataset, targets: Sequence[Dataset], workshop: Path
) -> list[np.ndarray]:
    """Predictions for each target, NaN where the set-up has no model for a word's language.

    Language adapters that are trained here are kept in `workshop`, for other set-ups to share.
    """
    encoder = Encoder(setup.backbone, setup.layers, setup.pooling)
    everything = list(range(len(TASK_LABELS)))
    languages = setup.languages or sorted(set(train.words.language))
    predictions = [np.full((len(data.words), len(TASK_LABELS)), np.nan) for data in targets]
    for language in languages if setup.per_language else [None]:
        part = train.where(_speaking(train, language))
        below = _language_adapter(setup, encoder, part, workshop)
        for measures in (
            [[measure] for measure in everything] if setup.per_measure else [everything]
        ):
            torch.manual_seed(0)
            encoder.use_adapters(setup.start_from, below)
            system = _System(setup, encoder, part, [TASK_LABELS[measure] for measure in measures])
            for data, predicted in zip(targets, predictions, strict=True):
                if (rows := _speaking(data, language)).any():
                    predicted[np.ix_(rows, np.array(measures))] = system.predict(data.where(rows))
    return predictions


def _speaking(data: Dataset, language: str | None) -> np.ndarray:
    return np.array((data.words.language == language) | (language is None))


def _language_adapter(
    setup: Setup, encoder: Encoder, part: Dataset, workshop: Path
) -> Path | str | None:
    language = part.words.language.iloc[0]
    if setup.language_adapters != TRAINED_HERE:
        return setup.language_adapters and setup.language_adapters.format(language=language)
    corpora = "+".join(sorted(set(part.words.corpus)))
    folder = workshop / f"{Path(setup.backbone.source).name}-{language}-{corpora}"
    if not folder.exists():
        train_language_adapter(encoder, setup.backbone, part.sentences, folder)
    return folder


class _System:
    """One adapter and head, trained on standardised labels."""

    def __init__(self, setup: Setup, encoder: Encoder, train: Dataset, labels: list[str]) -> None:
        self._encoder = encoder
        self._corpora = sorted(set(train.words.corpus)) if setup.told_the_corpus else []
        groups = train.words.groupby(self._group(train))[labels]
        self._centre, self._spread = groups.median(), groups.std() + 1e-6
        centre, spread = self._scale(train)
        features = self._features(train)
        # The task adds up errors on its own scale, so a corpus counts as much as it varies.
        weights = spread / spread.mean() if self._corpora else np.ones_like(spread)
        values = (train.words[labels].to_numpy() - centre) / spread
        targets = TargetTensors.on(encoder.device, features, values, weights)

        self._head: torch.nn.Module
        if self._corpora:
            with mixed_precision(encoder.device):
                states = encoder.word_states(train.sentences)
            self._head = LexicalHead.scaled_to(states, features, len(labels))
            warm_head(self._head, states, targets, setup.schedule)
        else:
            self._head = LinearHead(encoder.hidden_size, len(labels)).to(encoder.device)
        windows = encoder.tokenizer.windows(train.sentences)
        fit_network(encoder, self._head, windows, targets, setup.schedule)

    def predict(self, data: Dataset) -> np.ndarray:
        outputs = Network(self._encoder, self._head).begin(data.sentences, self._features(data))()
        centre, spread = self._scale(data)
        predicted: np.ndarray = centre + spread * outputs
        return predicted

    def _group(self, data: Dataset) -> pd.Series:
        return data.words.corpus if self._corpora else pd.Series("", data.words.index)

    def _scale(self, data: Dataset) -> tuple[np.ndarray, np.ndarray]:
        """Each word's centre and spread. A corpus that training never saw gets the others' mean."""
        centre, spread = (
            table.reindex(self._group(data)).fillna(table.mean()).to_numpy()
            for table in (self._centre, self._spread)
        )
        return centre, spread

    def _features(self, data: Dataset) -> np.ndarray:
        flags = [data.words.corpus == corpus for corpus in self._corpora]
        return np.column_stack([data.features, *flags]).astype(np.float32)
