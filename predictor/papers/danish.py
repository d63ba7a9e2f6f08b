"""The routes of the DMG paper to Danish, a language that the shared task's training data lacks."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from transformers import MarianMTModel, MarianTokenizer

from predictor.errors import ModelUnavailableError
from predictor.models.device import pick_device
from predictor.papers.adapter_systems import run_setup
from predictor.papers.setups import STACK, Setup
from predictor.training.corpora import LABELS, TASK_LABELS, Dataset, make_dataset

MARIAN = "Helsinki-NLP/opus-mt-{source}-{target}"
_BATCH_WORDS = 128


@dataclass(frozen=True)
class Route:
    language: str
    """The language of the training data."""
    translate_train: bool = False
    """Whether the training data is translated into Danish, or the Danish into its language."""
    without: tuple[str, ...] = ()
    setup: Setup = STACK
    translator: str = MARIAN


ROUTES = {
    "translate-train": Route("en", translate_train=True, setup=Setup()),
    "translate-test-en": Route("en"),
    "translate-test-en-no-provo": Route("en", without=("Provo",)),
    "translate-test-de": Route("de"),
}


def run_route(route: Route, train: Dataset, danish: Dataset, workshop: Path) -> np.ndarray:
    words = train.words
    train = train.where((words.language == route.language) & ~words.corpus.isin(route.without))
    if route.translate_train:
        train = translated(train, "da", route.translator)
    else:
        danish = translated(danish, route.language, route.translator)
    return run_setup(replace(route.setup, languages=None), train, [danish], workshop)[0]


@torch.no_grad()
def translated(data: Dataset, target: str, translator: str) -> Dataset:
    """The dataset translated word by word, so that every label keeps its place."""
    name = translator.format(source=data.words.language.iloc[0], target=target)
    try:
        model = MarianMTModel.from_pretrained(name)
        tokenizer = MarianTokenizer.from_pretrained(name)
    except OSError as error:
        raise ModelUnavailableError(f"{name} could not be loaded.") from error
    device = pick_device()
    torch.nn.Module.to(model, device)
    distinct = sorted(set(data.words.word), key=lambda word: (len(word), word))
    translations: dict[str, str] = {}
    for start in range(0, len(distinct), _BATCH_WORDS):
        words = distinct[start : start + _BATCH_WORDS]
        inputs = tokenizer(words, return_tensors="pt", padding=True).to(device)
        outputs = model.generate(**inputs, max_new_tokens=12)
        texts = tokenizer.batch_decode(outputs, skip_special_tokens=True)
        translations |= {
            word: text.strip() or word for word, text in zip(words, texts, strict=True)
        }
    return make_dataset(data.words.assign(language=target, word=data.words.word.map(translations)))


def correlations(danish: Dataset, predicted: np.ndarray) -> dict[str, float]:
    """Pearson's r of each measure on the Danish words.

    CopCo is in milliseconds and the predictions are not, so only r can compare them.
    """
    return {
        label: danish.words[LABELS[label]].corr(pd.Series(predicted[:, column]))
        for column, label in enumerate(TASK_LABELS)
    }
