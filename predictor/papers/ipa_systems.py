"""The IPA models of Imperial (2022), with scikit-learn's learners in place of WEKA's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from tqdm import tqdm

from predictor.features.norms import NORMS
from predictor.features.sounds import SOUND_FEATURES
from predictor.training.corpora import Dataset

PAPER_FEATURES = ["length", *SOUND_FEATURES, *NORMS]
FOLDS = 10


def _perceptron(_: str) -> RegressorMixin:
    network = MLPRegressor(hidden_layer_sizes=7, activation="logistic", random_state=0)
    network.set_params(learning_rate_init=0.005, early_stopping=True, max_iter=500)
    return TransformedTargetRegressor(
        make_pipeline(StandardScaler(), network), transformer=StandardScaler()
    )


# The settings that the paper found best for each measure.
LEARNERS: dict[str, Callable[[str], RegressorMixin]] = {
    "linear": lambda _: LinearRegression(),
    "mlp": _perceptron,
    "knn": lambda label: make_pipeline(
        MinMaxScaler(), KNeighborsRegressor(5 if label == "FFDAvg" else 20)
    ),
    "forest": lambda label: RandomForestRegressor(
        100, max_features=1.0 if label == "FFDAvg" else 0.75, n_jobs=-1, random_state=0
    ),
}


@dataclass(frozen=True)
class IpaResults:
    cross_validation: pd.DataFrame
    predictions: dict[str, np.ndarray]
    """The dev predictions, by where TRT's FFD feature came from: "predicted" or "observed"."""


def run_ipa(train: Dataset, dev: Dataset) -> IpaResults:
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    lines = []

    def fit_all(label: str, ffd: str, *extra: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The forest's out-of-fold predictions; its dev predictions and the learners' SD."""
        inputs = [data.feature_columns(PAPER_FEATURES) for data in (train, dev)]
        if extra:
            inputs = [np.column_stack(pair) for pair in zip(inputs, extra, strict=True)]
        wanted = train.words[label].to_numpy()
        held_out, on_dev = {}, {}
        for name, make in tqdm(LEARNERS.items(), label, disable=None, leave=False):
            held_out[name] = cross_val_predict(make(label), inputs[0], wanted, cv=folds)
            on_dev[name] = make(label).fit(inputs[0], wanted).predict(inputs[1])
            errors = held_out[name] - wanted
            lines.append((label, ffd, name, np.abs(errors).mean(), np.sqrt(np.mean(errors**2))))
        disagreement = np.std(list(on_dev.values()), axis=0, ddof=1)
        return held_out["forest"], np.column_stack([on_dev["forest"], disagreement])

    ffd_held_out, ffd = fit_all("FFDAvg", "")
    sources = {
        "predicted": (ffd_held_out, ffd[:, 0]),
        "observed": (train.words.FFDAvg.to_numpy(), dev.words.FFDAvg.to_numpy()),
    }
    predictions = {
        source: np.hstack([ffd, fit_all("TRTAvg", source, *extra)[1]])
        for source, extra in sources.items()
    }
    header = ["measure", "ffd_feature", "learner", "mae", "rmse"]
    return IpaResults(pd.DataFrame(lines, columns=header), predictions)


def feature_correlations(features: np.ndarray, rows: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(features, columns=PAPER_FEATURES)
    table["observed FFDAvg"] = rows.FFDAvg.to_numpy()
    r = {label: table.corrwith(pd.Series(rows[label].to_numpy())) for label in ("FFDAvg", "TRTAvg")}
    return pd.DataFrame(r).reset_index(names="feature")
