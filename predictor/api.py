"""The library's entry points."""

from pathlib import Path
from typing import Literal, TypeVar, overload

from predictor.models.inputs import TextOrWords
from predictor.models.loading import load_model
from predictor.models.model import Model
from predictor.options import PREDICTORS, Options
from predictor.prediction import Prediction
from predictor.tables.dataframes import frame_corpus, scored_frame
from predictor.tables.roles import ColumnRoles

Frame = TypeVar("Frame")
ModelChoice = Model | Path | str | None


def load(
    predictor: str = PREDICTORS[0], model: Path | str | None = None, exact: bool = False
) -> Model:
    """A model object, with `predict`, `predict_many` and `explain`.

    `model` is a folder that `dwellmap train` wrote. `exact` runs the adapter in full precision,
    which is several times slower. Raises ModelUnavailableError if the files cannot be had.
    """
    return load_model(Options(predictor=predictor, model=model, exact=exact))


def predict(
    text: TextOrWords,
    language: str | None = None,
    predictor: str = PREDICTORS[0],
    *,
    model: ModelChoice = None,
    exact: bool = False,
) -> Prediction:
    """The predictions for one text: `load` and the model's `predict` in one call."""
    options = _options(language, predictor, model, exact)
    return _model(model, options).predict(text, options.language)


@overload
def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str = ...,
    *,
    columns: ColumnRoles | None = None,
    model: ModelChoice = None,
    exact: bool = False,
    insights: Literal[False] = False,
) -> Frame: ...
@overload
def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str = ...,
    *,
    columns: ColumnRoles | None = None,
    model: ModelChoice = None,
    exact: bool = False,
    insights: Literal[True],
) -> tuple[Frame, dict[str, Frame]]: ...
def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str = PREDICTORS[0],
    *,
    columns: ColumnRoles | None = None,
    model: ModelChoice = None,
    exact: bool = False,
    insights: bool = False,
) -> Frame | tuple[Frame, dict[str, Frame]]:
    """A pandas or polars frame with the given rows, types and index, and the predictions added.

    A row that holds a text, or a list of words, becomes a row for each word. `columns` gives column
    names by role, such as `{"text": "stimulus"}`, where the usual names do not say enough. `model`
    is a folder, or a loaded model. With `insights`, the summary tables come second, by name.
    """
    options = _options(language, predictor, model, exact)
    corpus = frame_corpus(frame, columns, options)
    rows, summaries = scored_frame(frame, corpus, _model(model, options), insights)
    return (rows, summaries) if insights else rows


def _options(language: str | None, predictor: str, model: ModelChoice, exact: bool) -> Options:
    return Options(language or "", predictor, None if isinstance(model, Model) else model, exact)


def _model(model: ModelChoice, options: Options) -> Model:
    return model if isinstance(model, Model) else load_model(options)
