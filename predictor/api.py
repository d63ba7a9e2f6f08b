"""The library's entry points."""

from pathlib import Path
from typing import Literal, TypeVar, overload

from predictor.models.inputs import TextOrWords
from predictor.models.loading import load_model
from predictor.models.model import Model
from predictor.options import Options
from predictor.prediction import Prediction
from predictor.tables.dataframes import frame_corpus, scored_frame
from predictor.tables.roles import ColumnRoles

Frame = TypeVar("Frame")
ModelChoice = Model | Path | str | None


def load(
    predictor: str | None = None,
    model: Path | str | None = None,
    exact: bool = False,
    *,
    lm: Path | str | None = None,
) -> Model:
    """A model object, with `predict`, `predict_many` and `explain`.

    `model` is a folder that `dwellmap train` wrote. The predictor is the adapter, unless that
    holds only a forest. `exact` runs the adapter in full precision, which is several times slower.
    `lm` names a causal language model, for `surprisal` in any language.

    Raises ModelUnavailableError if the files cannot be had.
    """
    return load_model(_options(None, predictor, model, exact, None, lm))


def predict(
    text: TextOrWords,
    language: str | None = None,
    predictor: str | None = None,
    *,
    model: ModelChoice = None,
    exact: bool = False,
    readers: str | None = None,
    lm: Path | str | None = None,
) -> Prediction:
    """The predictions for one text: `load` and the model's `predict` in one call."""
    options = _options(language, predictor, model, exact, readers, lm)
    return _model(model, options).predict(text, options.language)


@overload
def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str | None = ...,
    *,
    columns: ColumnRoles | None = None,
    model: ModelChoice = None,
    exact: bool = False,
    readers: str | None = None,
    lm: Path | str | None = None,
    insights: Literal[False] = False,
) -> Frame: ...
@overload
def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str | None = ...,
    *,
    columns: ColumnRoles | None = None,
    model: ModelChoice = None,
    exact: bool = False,
    readers: str | None = None,
    lm: Path | str | None = None,
    insights: Literal[True],
) -> tuple[Frame, dict[str, Frame]]: ...
def score_frame(
    frame: Frame,
    language: str | None = None,
    predictor: str | None = None,
    *,
    columns: ColumnRoles | None = None,
    model: ModelChoice = None,
    exact: bool = False,
    readers: str | None = None,
    lm: Path | str | None = None,
    insights: bool = False,
) -> Frame | tuple[Frame, dict[str, Frame]]:
    """A pandas or polars frame with the given rows, types and index, and the predictions added.

    A row that holds a text, or a list of words, becomes a row for each word. `columns` gives column
    names by role, such as `{"text": "stimulus"}`, where the usual names do not say enough. `model`
    is a folder, or a loaded model. With `insights`, the summary tables come second, by name.
    """
    options = _options(language, predictor, model, exact, readers, lm)
    corpus = frame_corpus(frame, columns, options)
    rows, summaries = scored_frame(frame, corpus, _model(model, options), insights)
    return (rows, summaries) if insights else rows


def _options(
    language: str | None,
    predictor: str | None,
    model: ModelChoice,
    exact: bool,
    readers: str | None,
    lm: Path | str | None,
) -> Options:
    own = model.options if isinstance(model, Model) else Options(model=model)
    readers, lm = readers or own.readers, str(lm or own.lm)
    return Options(language or "", predictor or "", own.model, exact, readers, lm)


def _model(model: ModelChoice, options: Options) -> Model:
    return (
        model.using(options.readers, options.lm)
        if isinstance(model, Model)
        else load_model(options)
    )
