"""Scores a predictor on a split, beside the baselines that it has to beat."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from tqdm import tqdm

from predictor.errors import InputError
from predictor.languages import language_key
from predictor.measures import MEASURES, Measure
from predictor.models.calibration import calibration_key
from predictor.models.model import Model
from predictor.options import NATIVE
from predictor.text.frequency import frequency_list
from predictor.training.corpora import GROUP, LABELS, Dataset
from predictor.training.intervals import on_own_calibrations
from predictor.training.learner import make_learner

MEAN = "mean"
"""The name, in place of a language, of the mean over a corpus's languages."""

LEFT_OUT = (
    "Provo",
    "ReadingBrain",
    "Vasilev2021",
    # Several languages go at once, to keep the number of trainings down. That only makes it harder.
    "de+el+fi+hi+ko+nb+tr",
    "da+es+et+he+it+nl+ru+zh",
)

_LEAST_WORDS = 3


def evaluate(model: Model, data: Dataset, split: str = "test") -> pd.DataFrame:
    """A row for each corpus, language and group, with errors on that corpus's own calibration."""
    if not (data.words.split == split).any():
        raise InputError(f"No word is in the {split} split.")
    rows = []
    for key, members in data.groups.items():
        _, language, readers = key
        own = np.isin(np.arange(len(data.words)), members)
        chosen = own & (data.words.split == split)
        if not chosen.any():
            continue
        part, rest = data.where(chosen), data.words[own & ~chosen]
        # A corpus that the model never saw is judged on the calibration that its users would get.
        calibrations = {calibration_key(*key): model.manifest.calibration(language, readers)}
        calibrations |= model.manifest.calibrations
        predicted, *natives = (
            pd.DataFrame(
                on_own_calibrations(model.normalised(part.sentences, group)[1], part, calibrations)
            )
            for group in dict.fromkeys([readers, NATIVE])
        )
        figures = _correlations(part.words, predicted)
        if natives:
            figures["native_trt_r"] = _r(part.words.trt_ms, natives[0].trt_ms)
        if part.words.in_ms[0]:
            figures |= _errors(part.words, predicted, rest if len(rest) else part.words)
        rows.append({**dict(zip(GROUP, key, strict=True)), "words": len(part.words), **figures})
    return _with_means(pd.DataFrame(rows))


def _r(observed: pd.Series, predicted: pd.Series) -> float:
    is_varied = observed.nunique() > 1 and predicted[observed.notna()].nunique() > 1
    return observed.corr(predicted, min_periods=_LEAST_WORDS) if is_varied else np.nan


def _correlations(observed: pd.DataFrame, predicted: pd.DataFrame) -> dict[str, float]:
    """Each measure's r and its noise ceiling, and the r of word length with TRT."""
    figures = {"length_trt_r": _r(observed.trt_ms, observed.word.str.len())}
    for name, measure in MEASURES.items():
        if name in predicted and not measure.is_sd:
            r, ceiling = _r(observed[name], predicted[name]), _ceiling(measure, observed, predicted)
            # With few readers, the estimate can fall below what is reached, and says nothing.
            figures[f"{measure.stem}_r"] = r
            figures[f"{measure.stem}_ceiling"] = ceiling if ceiling > r else np.nan
    return figures


def _ceiling(measure: Measure, observed: pd.DataFrame, predicted: pd.DataFrame) -> float:
    """The r that the true means would reach, given the sampling error of the observed ones.

    The model's SD stands in where a corpus has none. SDs include each reader's steady pace, which
    is no noise, so the true ceiling is somewhat higher.
    """
    values, count = observed[measure.name], observed[measure.count_column]
    if measure.unit == "probability":
        noise = values * (1 - values) / (count - 1).where(count > 1)
    else:
        sd = LABELS.get(measure.sd_column, measure.sd_column)
        spread = (
            observed[sd] if sd in observed and observed[sd].notna().any() else predicted.get(sd)
        )
        if spread is None:
            return np.nan
        noise = spread**2 / count.where(count > 0)
    known = noise.notna() & values.notna()
    if values[known].nunique() < _LEAST_WORDS:
        return np.nan
    return float(max(1 - noise[known].mean() / values[known].var(), 0) ** 0.5)


def _errors(
    observed: pd.DataFrame, predicted: pd.DataFrame, rest: pd.DataFrame
) -> dict[str, float]:
    """Errors in ms, and the intervals' coverage. Baselines are fitted on `rest`."""
    figures = {"trt_mae_ms": (observed.trt_ms - predicted.trt_ms).abs().mean()}
    timed = rest.dropna(subset="trt_ms")
    if timed.word.str.len().nunique() > 1:
        line = np.polyfit(timed.word.str.len(), timed.trt_ms, 1)
        by_length = np.polyval(line, observed.word.str.len())
        figures["length_trt_mae_ms"] = (observed.trt_ms - by_length).abs().mean()
    for name, measure in MEASURES.items():
        if measure.bounds[0] in predicted:
            inside = observed[name].between(*(predicted[bound] for bound in measure.bounds))
            figures[f"{measure.stem}_coverage"] = inside[observed[name].notna()].mean()
        if measure.is_sd:
            mean = measure.relative_to
            by_multiple = (
                rest[name].mean() / rest[mean][rest[name].notna()].mean() * predicted[mean]
            )
            for title, sd in (("", predicted[name]), ("multiple_", by_multiple)):
                figures[f"{title}{measure.stem}_rmse_ms"] = (
                    (observed[name] - sd) ** 2
                ).mean() ** 0.5
    return figures


def _with_means(table: pd.DataFrame) -> pd.DataFrame:
    """The table, with the mean over the languages that a corpus has in milliseconds."""
    parts = []
    for (corpus, readers), rows in table.groupby(["corpus", "readers"], sort=False):
        parts.append(rows)
        timed = rows[rows.reindex(columns=["trt_mae_ms"]).trt_mae_ms.notna()]
        if len(timed) > 1:
            totals = dict(zip(GROUP, (corpus, MEAN, readers), strict=True), words=timed.words.sum())
            means = timed.mean(numeric_only=True, skipna=False)
            parts.append(pd.DataFrame([{**means, **totals}]))
    return pd.concat(parts, ignore_index=True)


def floor_shares(data: Dataset) -> pd.DataFrame:
    """For each language, the share of all running words of whose frequency nothing is known."""
    languages = data.words.language
    floors = languages.map(lambda code: frequency_list(code).floor)
    at_floor = floors + 0.005 > data.feature_columns(["zipf"])[:, 0]
    return at_floor.groupby(languages).agg(words="size", share="mean").reset_index()


def evaluate_left_out(predictor: str, data: Dataset, rounds: Sequence[str] = ()) -> pd.DataFrame:
    """Retrain without whole corpora or languages, and score all of their texts' inner words.

    Each round names some, joined by `+`. Only native readers are learnt from and scored.
    """
    data = data.where(data.words.readers == NATIVE)
    words, masks = data.words, {}
    for names in rounds or LEFT_OUT:
        of_language = words.language.isin(list(map(language_key, names.split("+"))))
        masks[names] = (of_language | words.corpus.isin(names.split("+"))).to_numpy()
        if rounds and (masks[names].all() or not masks[names].any()):
            known = ", ".join([*words.corpus.unique(), *words.language.unique()])
            raise InputError(f"Leave out some, but not all, of: {known}. {names[:80]!r} does not.")
    masks = {names: mask for names, mask in masks.items() if mask.any() and not mask.all()}
    if not masks:
        raise InputError("Name the corpora or languages to leave out, after --left-out.")

    learner, rows = make_learner(predictor, data), []
    for names, left_out in tqdm(masks.items(), "left out", disable=None):
        calibrations = learner.learn(~left_out & (words.split != "test").to_numpy()).calibrations
        part = data.where(left_out)
        predicted = pd.DataFrame(on_own_calibrations(learner.predict(left_out), part, calibrations))
        for (corpus, language, _), members in part.groups.items():
            inner = members[part.inner[members]]
            about = {"corpus": corpus, "language": language, "words": len(inner)}
            kind = "corpus" if corpus in names.split("+") else "language"
            figures = _correlations(part.words.iloc[inner], predicted.iloc[inner])
            rows.append({"left_out": kind, **about, **figures})
    return pd.DataFrame(rows)


def side_by_side(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Two results of `evaluate` as a row for each group and each r, error and coverage."""
    figures = [
        table.set_index(GROUP).filter(regex="^(?!length|native).*_(r|mae_ms|coverage)$").stack()
        for table in (before, after)
    ]
    both = pd.concat(figures, axis=1, keys=["before", "after"]).dropna()
    return both.rename_axis([*GROUP, "figure"]).reset_index()
