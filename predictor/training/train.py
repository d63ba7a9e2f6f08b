"""Trains a predictor and writes its folder."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.models.base import Model
from predictor.models.folder import MANIFEST, Manifest, write_manifest
from predictor.models.measures import TRT
from predictor.training.calibration import calibrated, cross_validate
from predictor.training.corpora import Dataset
from predictor.training.learner import make_learner

_LEAST_LENGTH_R = 0.2
"""Sound corpora reach 0.3 to 0.8; those whose labels sit on the wrong words stay near 0.1."""


def train(predictor: str, data: Dataset, out: Path, base: Model | None = None) -> pd.Series:
    """Write `out/predictor`, and return each corpus's cross-validated r for TRT."""
    folder = out / predictor
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds files that are not a model. Choose another folder.")
    data = data.where(data.words.split != "test")
    learner = make_learner(predictor, data, base)
    predicted = cross_validate(learner)
    targets = learner.learn(np.ones(len(data.words), bool))
    levels, reported = calibrated(targets.levels, learner, predicted), targets.reported
    if base:
        levels, reported = base.manifest.levels | levels, base.manifest.reported | reported

    # The old model stays whole until the new one is.
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        draft = Path(scratch, predictor)
        draft.mkdir()
        settings = learner.save(draft)
        write_manifest(draft, Manifest(learner.feature_names, levels, reported, settings))
        if folder.exists():
            shutil.move(folder, Path(scratch, "replaced"))
        shutil.move(draft, folder)
    return _trt_r(data.words, predicted[:, TRT])


def suspect_corpora(data: Dataset) -> dict[str, float]:
    """Corpora whose reading times do not track word length, each with its r."""
    r = _trt_r(data.words, data.words.word.str.len().to_numpy()).fillna(0)
    return dict(r[r < _LEAST_LENGTH_R])


def _trt_r(words: pd.DataFrame, values: np.ndarray) -> pd.Series:
    groups = words.groupby(["corpus", "language"])
    return groups.trt_ms.corr(pd.Series(values)).groupby("corpus").mean()
