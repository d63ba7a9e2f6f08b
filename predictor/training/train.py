"""Trains or fine-tunes a predictor, and writes its folder."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.measures import MEASURES, Values
from predictor.models.calibration import group_key
from predictor.models.folder import Manifest, write_manifest
from predictor.models.model import Model
from predictor.models.version import weight_files
from predictor.options import MANIFEST, NATIVE, READERS
from predictor.training.corpora import GROUP, Dataset
from predictor.training.intervals import cross_validate, on_own_calibrations, with_intervals
from predictor.training.learner import Corrector, Learner, make_learner
from predictor.training.levels import with_levels
from predictor.training.targets import Base

_LEAST_LENGTH_R = 0.2
"""The r between length and TRT below which a corpus is suspect.

Sound corpora reach 0.3 to 0.8; those whose labels sit on the wrong words stay near 0.1.
"""


def train(predictor: str, data: Dataset, out: Path) -> pd.DataFrame:
    """Write a new model into `out/predictor`, and return its cross-validated figures.

    It learns from native readers. Each other group gets a correction to it.
    """
    data = _for_training(data)
    natives = (data.words.readers == NATIVE).to_numpy()
    if not natives.any():
        raise InputError("A new model needs native readers. Add other groups with --fine-tune.")
    with _draft(out / predictor) as draft:
        learner = make_learner(predictor, data)
        manifest = Manifest(learner.measures, learner.feature_names, {}, {}, {}, {})
        manifest, figures = _learn(learner, natives, manifest, draft)
        for rows in _by_readers(data, without=NATIVE):
            base = Base(manifest, learner.predict(rows))
            manifest, more = _correct(data.where(rows), base, learner.features[rows], draft)
            figures = pd.concat([figures, more])
        write_manifest(draft, manifest)
    return figures


def fine_tune(model: Model, data: Dataset, out: Path) -> pd.DataFrame:
    """Write the model with corrections for the data's languages and readers, and for no others."""
    data, manifest, figures = _for_training(data), model.manifest, []
    with _draft(out / model.options.predictor) as draft:
        for path in weight_files(model.options.folder):
            copy = draft / path.relative_to(model.options.folder)
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, copy)
        for part in map(data.where, _by_readers(data)):
            features, normalised = model.normalised(part.sentences, part.words.readers[0])
            manifest, more = _correct(part, Base(manifest, normalised), features, draft)
            figures.append(more)
        write_manifest(draft, replace(manifest, trained_as=""))
    return pd.concat(figures)


def suspect_corpora(data: Dataset) -> dict[str, float]:
    """Corpora whose reading times do not track word length, each with its r."""
    words = data.words.dropna(subset="trt_ms")
    r = words.groupby(GROUP).trt_ms.corr(words.word.str.len()).groupby("corpus").mean().fillna(0)
    return dict(r[r < _LEAST_LENGTH_R])


def _for_training(data: Dataset) -> Dataset:
    if (data.words.split == "test").all():
        raise InputError("Every text is in the test split, so there is nothing to train on.")
    return data.where(data.words.split != "test")


def _by_readers(data: Dataset, without: str = "") -> list[np.ndarray]:
    groups = [(data.words.readers == group).to_numpy() for group in READERS if group != without]
    return [rows for rows in groups if rows.any()]


@contextlib.contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """An empty folder that takes a model's place at the end. The old one stays whole until then."""
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds files that are not a model. Choose another folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        yield draft
        if folder.exists():
            shutil.move(folder, Path(scratch, "replaced"))
        shutil.move(draft, folder)


def _learn(
    learner: Learner, rows: np.ndarray, manifest: Manifest, folder: Path
) -> tuple[Manifest, pd.DataFrame]:
    """Fit and save the learner. Returns the manifest with its calibrations, and its figures."""
    predicted = cross_validate(learner, rows)
    calibrations = with_intervals(learner.learn(rows).calibrations, learner.data, predicted)
    manifest = with_levels(manifest, calibrations, learner.data)
    figures = _r(learner.data, predicted).rename(columns={"r": "cross-validated r"}).dropna()
    return replace(manifest, settings=learner.save(folder)), figures


def _correct(
    data: Dataset, base: Base, features: np.ndarray, folder: Path
) -> tuple[Manifest, pd.DataFrame]:
    """`_learn` for a correction that holds for the languages and the one group in the data."""
    everything = np.ones(len(data.words), bool)
    manifest, figures = _learn(Corrector(data, base, features), everything, base.manifest, folder)
    before = _r(data, on_own_calibrations(base.normalised, data, manifest.calibrations))
    groups = sorted({group_key(*group) for _, *group in data.groups})
    manifest = replace(manifest, corrections=[*manifest.corrections, groups])
    return manifest, figures.merge(before.rename(columns={"r": "without the correction"}))


def _r(data: Dataset, predicted: Values) -> pd.DataFrame:
    """Each group's r for TRT, or for the first other measure that it has."""
    lines = []
    for group, rows in data.groups.items():
        words = data.words.iloc[rows]
        names = [m for m in ("trt_ms", *MEASURES) if m in predicted and words[m].notna().any()]
        for name in names[:1]:
            r = words[name].corr(pd.Series(predicted[name][rows], words.index))
            lines.append((*group, name, r))
    return pd.DataFrame(lines, columns=[*GROUP, "measure", "r"])
