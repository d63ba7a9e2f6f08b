"""The library's entry points."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

from predictor.models.inputs import TextOrWords
from predictor.models.loading import load_model
from predictor.models.model import Model
from predictor.options import Options
from predictor.prediction import Prediction
from predictor.tables.choices import Choices, ColumnRoles, Intended, listed
from predictor.tables.dataframes import frame_corpus, scored_frame

Frame = TypeVar("Frame")
ModelChoice = Model | Path | str | None


class FrameChoices(TypedDict, total=False):
    """What `score_frame` may be told of a frame beside its roles, as `dwellmap score` of a file."""

    intended: Intended
    critical_region: str | int
    fillers: str | Sequence[str]
    region_mark: str
    underscores: str
    units: str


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
    **choices: Unpack[FrameChoices],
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
    **choices: Unpack[FrameChoices],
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
    **choices: Unpack[FrameChoices],
) -> Frame | tuple[Frame, dict[str, Frame]]:
    """A pandas or polars frame with the given rows, types and index, and the predictions added.

    A row that holds a text, or a list of words, becomes a row for each word. `columns` gives column
    names by role, such as `{"text": "stimulus"}`, where the usual names do not say enough. `model`
    is a folder, or a loaded model. With `insights`, the summary tables come second, by name.
    The one called `reading` says how the frame was read.
    """
    options = _options(language, predictor, model, exact, readers, lm)
    if unknown := choices.keys() - FrameChoices.__optional_keys__:
        raise TypeError(f"score_frame() got an unexpected keyword argument {min(unknown)!r}")
    written: dict[str, Any] = {
        "critical_region": str(choices.get("critical_region", "")),
        "fillers": ",".join(listed(choices.get("fillers", ()))),
    }
    corpus = frame_corpus(frame, Choices(columns or {}, **{**choices, **written}), options)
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
