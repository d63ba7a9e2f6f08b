"""Trains a predictor and writes its folder."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.models.folder import MANIFEST, Manifest, tiers_of, write_manifest
from predictor.models.model import Model
from predictor.training.corpora import Dataset
from predictor.training.intervals import cross_validate, with_intervals
from predictor.training.learner import make_learner

_LEAST_LENGTH_R = 0.2
"""The r between length and TRT below which a corpus is suspect.

Sound corpora reach 0.3 to 0.8; those whose labels sit on the wrong words stay near 0.1.
"""


def train(predictor: str, data: Dataset, out: Path, base: Model | None = None) -> pd.Series:
    """Write `out/predictor`, and return each corpus's cross-validated r for TRT."""
    folder = out / predictor
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds files that are not a model. Choose another folder.")
    data = data.where(data.words.split != "test")
    learner = make_learner(predictor, data, base)
    predicted = cross_validate(learner)
    targets = learner.learn(np.ones(len(data.words), bool))
    calibrations = with_intervals(targets.calibrations, learner, predicted)
    reported = targets.reported
    if base:
        calibrations = base.manifest.calibrations | calibrations
        reported = base.manifest.reported | reported
    tiers = tiers_of(calibrations, reported)

    # The old model stays whole until the new one is.
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        draft = Path(scratch, predictor)
        draft.mkdir()
        settings = learner.save(draft)
        names = learner.measures, learner.feature_names
        write_manifest(draft, Manifest(*names, calibrations, reported, tiers, settings))
        if folder.exists():
            shutil.move(folder, Path(scratch, "replaced"))
        shutil.move(draft, folder)
    return _trt_r(data.words, predicted["trt_ms"])


def suspect_corpora(data: Dataset) -> dict[str, float]:
    """Corpora whose reading times do not track word length, each with its r."""
    r = _trt_r(data.words, data.words.word.str.len().to_numpy()).fillna(0)
    return dict(r[r < _LEAST_LENGTH_R])


def _trt_r(words: pd.DataFrame, values: np.ndarray) -> pd.Series:
    groups = words.groupby(["corpus", "language"])
    return groups.trt_ms.corr(pd.Series(values)).groupby("corpus").mean()
