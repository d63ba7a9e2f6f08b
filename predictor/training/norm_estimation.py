"""Carries the English Glasgow norms to every language through multilingual embeddings."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import regex
import torch
from py3langid import classify
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from tqdm import tqdm
from transformers import AutoModel, PreTrainedTokenizerFast

from predictor.features.norms import NORMS, STEPS_A_POINT, key
from predictor.languages import LANGUAGES, Language
from predictor.models.backbone import Backbone
from predictor.models.device import mixed_precision, pick_device
from predictor.models.tokenizer import TOKENIZER
from predictor.text.word_lists import has_list, read_bins
from predictor.training.measurements import read_frame

EMBEDDINGS = Backbone(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
"""An encoder that was trained to put translations together, which plain XLM-R was not."""

WORDS_A_LANGUAGE = 8000
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def estimate_norms(
    glasgow: Path,
    out: BinaryIO,
    embeddings: Backbone = EMBEDDINGS,
    words_a_language: int = WORDS_A_LANGUAGE,
) -> dict[str, float]:
    """Write the table, and return each rating's held-out r under 10-fold cross-validation."""
    rated = read_frame(glasgow, ["word"], list(NORMS))
    # One row a spelling, so that no sense of a word is on both sides of a fold.
    ratings = rated.groupby(rated.word.str.partition(" (")[0])[list(NORMS)].mean()
    embedder = _Embedder(embeddings)
    vectors = embedder.embed(list(ratings.index))
    ridge = RidgeCV(alphas=np.logspace(-1, 3, 9))
    folds = KFold(10, shuffle=True, random_state=0)
    held_out = pd.DataFrame(cross_val_predict(ridge, vectors, ratings, cv=folds), ratings.index)
    ridge.fit(vectors, ratings)

    table = {}
    for code, language in tqdm(LANGUAGES.items(), "norms", disable=None):
        words = sorted(_vocabulary(language, embedder, words_a_language), key=key)
        estimates = ridge.predict(embedder.embed(words)).clip(1, 7)
        table[f"{code}.keys"] = np.array([key(word) for word in words], np.uint32)
        table[f"{code}.ratings"] = np.round(estimates * STEPS_A_POINT).astype(np.uint8)
    np.savez_compressed(out, allow_pickle=False, **table)
    return {name: float(ratings[name].corr(held_out[i])) for i, name in enumerate(NORMS)}


class _Embedder:
    def __init__(self, embeddings: Backbone) -> None:
        folder = embeddings.fetch()
        self.device = pick_device()
        self.tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / TOKENIZER))
        self.model = AutoModel.from_pretrained(folder).to(self.device).eval()

    @torch.no_grad()
    def embed(self, words: Sequence[str]) -> np.ndarray:
        pieces = self.tokenizer(list(words))["input_ids"]
        vectors = np.empty((len(words), self.model.config.hidden_size), np.float32)
        for same_size in pd.Series(pieces).groupby([len(p) for p in pieces]).indices.values():
            for rows in np.array_split(same_size, len(same_size) // 256 + 1):
                ids = torch.tensor([pieces[row] for row in rows], device=self.device)
                with mixed_precision(self.device):
                    states = self.model(ids, torch.ones_like(ids)).last_hidden_state
                vectors[rows] = states.float().mean(1).cpu().numpy()
        return vectors


def _vocabulary(language: Language, embedder: _Embedder, size: int) -> list[str]:
    if not has_list(language.code):
        # With no frequency list, take the embedding model's whole words that look native.
        by_rank = sorted(embedder.tokenizer.vocab.items(), key=lambda item: item[1])
        whole = dict.fromkeys(piece[1:].lower() for piece, _ in by_rank if piece[0] == "▁")
        words = (word for word in whole if classify(word)[0] == language.code)
    else:
        words = (word for word in chain.from_iterable(read_bins(language.code)))
    return list(islice(filter(_LETTERS.fullmatch, words), size))
