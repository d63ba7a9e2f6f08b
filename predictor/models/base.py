"""What every predictor does, and how one is found by name."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import numpy as np

from predictor.errors import InputError
from predictor.features.matrix import feature_matrix
from predictor.models.folder import SHIPPED, feature_columns, folder_stamp, read_manifest
from predictor.models.measures import BOUNDS, FIX_PROB, MEASURES, TRT
from predictor.text.sentences import Sentence
from predictor.threads import Pending

PREDICTORS = ("adapter", "forest")
"""Each names a module of this package that has a `Predictor` class. The first is the default."""

OUTPUTS = (*MEASURES, "expected_ms", *BOUNDS)


class Model(ABC):
    precision = ""
    """Names the arithmetic where it is not the predictor's usual one, as it moves the numbers."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)

    @property
    def version(self) -> str:
        """What results name as their model."""
        return "-".join(filter(None, (self.manifest.version, self.precision)))

    def free_gpu_bytes(self) -> int | None:
        """The memory left on the card that the model runs on, or None if it runs on the CPU."""
        return None

    @abstractmethod
    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        """Shapes: a row a word and a column a measure, given the manifest's features."""

    def features(self, sentences: Sequence[Sentence]) -> np.ndarray:
        return feature_matrix(sentences).take(feature_columns(self.manifest.features), axis=1)

    def shapes(self, sentences: Sequence[Sentence]) -> np.ndarray:
        return self._begin(sentences, self.features(sentences))()

    def score(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """A row a word and a column for each of OUTPUTS, rounded as every interface shows it."""
        return self.begin(sentences)()

    def begin(self, sentences: Sequence[Sentence]) -> Pending[np.ndarray]:
        """`score`, but returning as soon as inference has started."""
        shapes = self._begin(sentences, self.features(sentences))
        return lambda: self._scores(sentences, shapes())

    def _scores(self, sentences: Sequence[Sentence], shapes: np.ndarray) -> np.ndarray:
        languages = np.repeat([s.language for s in sentences], [len(s.words) for s in sentences])
        scores = np.empty((len(shapes), len(OUTPUTS)))
        for code in {sentence.language for sentence in sentences}:
            level, rows = self.manifest.level(code), languages == code
            values = level.apply(shapes[rows])
            expected = values[:, TRT] * values[:, FIX_PROB]
            scores[rows] = np.column_stack([values, expected, level.bounds(values)])
        rounded = scores.round(1)
        rounded[:, FIX_PROB] = scores[:, FIX_PROB].round(4)
        return rounded


def check_predictor(name: str) -> str:
    if name not in PREDICTORS:
        raise InputError(f"There is no predictor {name[:40]!r}. Use {' or '.join(PREDICTORS)}.")
    return name


def model_folder(predictor: str, models: Path | str | None = None) -> Path:
    return Path(models or SHIPPED).resolve() / check_predictor(predictor)


_loading = {name: threading.Lock() for name in PREDICTORS}
_loaded: dict[tuple[Path, bool], tuple[object, Model]] = {}
"""By folder and exactness: each model, after the stamp of the files that it was loaded from."""


def load_model(predictor: str, models: Path | str | None = None, exact: bool = False) -> Model:
    """The model that a folder holds now, loaded again only if its files have changed.

    `models` is a folder that `dwellmap train` wrote. `exact` asks for full precision, in place of
    the fastest form that agrees with it.
    """
    folder = model_folder(predictor, models)
    key = folder, exact
    with _loading[predictor]:
        # A loop, since a folder that is replaced while it loads gives parts of two models.
        while (stamp := folder_stamp(folder)) != _loaded.get(key, [False])[0]:
            kind = import_module(f"predictor.models.{predictor}").Predictor
            _loaded[key] = stamp, kind(folder, exact)
        return _loaded[key][1]
