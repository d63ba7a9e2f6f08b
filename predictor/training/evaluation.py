"""Scores a predictor on a split, beside the baselines that it has to beat."""

import numpy as np
import pandas as pd
from tqdm import tqdm

from predictor.errors import InputError
from predictor.measures import CORE_MEASURES, MEASURES
from predictor.models.calibration import calibration_key
from predictor.models.model import Model
from predictor.text.frequency import frequency_list
from predictor.training.corpora import Dataset
from predictor.training.intervals import on_own_calibrations
from predictor.training.learner import make_learner

MEAN = "mean"
"""The name, in place of a language, of the mean over a corpus's languages."""

LEFT_OUT = {
    # Several go at once, to keep the number of trainings down. That only makes it harder.
    "corpus": [["MECO"], ["CopCo", "PoTeC", "RSC"], ["PAHEC", "ZuCo1-NR", "ZuCo2"]],
    "language": [
        ["de", "el", "fi", "hi", "ko"],
        ["en", "es", "he", "tr"],
        ["da", "it", "nl", "ru"],
    ],
}


def evaluate(model: Model, data: Dataset, split: str = "test") -> pd.DataFrame:
    """A row for each corpus and language, with errors on that corpus's own calibration."""
    chosen = (data.words.split == split) & data.words.in_ms
    if not chosen.any():
        raise InputError(f"No word is in the {split} split.")
    part, others = data.where(chosen), data.words[data.words.split != split]
    # A corpus that the model never saw is judged on the calibration that its users would get.
    keys = part.words[["corpus", "language"]].drop_duplicates().itertuples(index=False)
    calibrations = {calibration_key(*key): model.manifest.calibration(key[1]) for key in keys}
    calibrations |= model.manifest.calibrations
    normalised = model.normalised(part.sentences)

    rows = []
    for members, calibration, values in on_own_calibrations(normalised, part.words, calibrations):
        observed = part.words.iloc[members]
        predicted = pd.DataFrame(values | calibration.bounds(values), observed.index)
        corpus, language = observed.corpus.iloc[0], observed.language.iloc[0]
        rest = others[(others.corpus == corpus) & (others.language == language)]
        figures = _figures(observed, predicted, rest if len(rest) else observed)
        rows.append({"corpus": corpus, "language": language, "words": len(observed), **figures})
    return _with_means(pd.DataFrame(rows))


def _figures(
    observed: pd.DataFrame, predicted: pd.DataFrame, rest: pd.DataFrame
) -> dict[str, float]:
    """One group's figures. The baselines are fitted on `rest`, the group's other splits."""
    length = observed.word.str.len()
    timed = rest.dropna(subset="trt_ms")
    by_length = np.polyval(np.polyfit(timed.word.str.len(), timed.trt_ms, 1), length)
    figures = {
        "trt_r": observed.trt_ms.corr(predicted.trt_ms),
        "length_trt_r": observed.trt_ms.corr(length),
        "trt_mae_ms": (observed.trt_ms - predicted.trt_ms).abs().mean(),
        "length_trt_mae_ms": (observed.trt_ms - by_length).abs().mean(),
        "ffd_r": observed.ffd_ms.corr(predicted.ffd_ms),
        "fix_prob_r": observed.fix_prob.corr(predicted.fix_prob),
    }
    for name in ("trt", "ffd"):
        mean, sd = f"{name}_ms", f"{name}_sd_ms"
        inside = observed[mean].between(predicted[f"{name}_low_ms"], predicted[f"{name}_high_ms"])
        by_multiple = rest[sd].mean() / rest[mean][rest[sd].notna()].mean() * predicted[mean]
        figures[f"{name}_coverage"] = inside[observed[mean].notna()].mean()
        figures[f"{name}_sd_rmse_ms"] = ((observed[sd] - predicted[sd]) ** 2).mean() ** 0.5
        figures[f"multiple_{name}_sd_rmse_ms"] = ((observed[sd] - by_multiple) ** 2).mean() ** 0.5
    for name in predicted.columns.intersection(MEASURES).difference(CORE_MEASURES, sort=False):
        figures[f"{MEASURES[name].stem}_r"] = observed[name].corr(predicted[name])
    return figures


def _with_means(table: pd.DataFrame) -> pd.DataFrame:
    parts = []
    for corpus, rows in table.groupby("corpus"):
        parts.append(rows)
        if len(rows) > 1:
            totals = {"corpus": corpus, "language": MEAN, "words": rows.words.sum()}
            parts.append(pd.DataFrame([{**rows.mean(numeric_only=True), **totals}]))
    return pd.concat(parts, ignore_index=True)


def floor_shares(data: Dataset) -> pd.DataFrame:
    """For each language, the share of all running words of whose frequency nothing is known."""
    languages = data.words.language
    floors = languages.map(lambda code: frequency_list(code).floor)
    at_floor = floors + 0.005 > data.feature_columns(["zipf"])[:, 0]
    return at_floor.groupby(languages).agg(words="size", share="mean").reset_index()


def evaluate_left_out(predictor: str, data: Dataset) -> pd.DataFrame:
    """Retrain without whole corpora, then whole languages, and score their test splits."""
    learner, words = make_learner(predictor, data), data.words
    is_test = (words.split == "test").to_numpy()
    rows = []
    rounds = [(kind, names) for kind, groups in LEFT_OUT.items() for names in groups]
    for kind, names in tqdm(rounds, "left out", disable=None):
        left_out = words[kind].isin(names).to_numpy()
        if not (left_out & is_test).any():
            continue
        calibrations = learner.learn(~left_out & ~is_test).calibrations
        observed = words[left_out & is_test]
        normalised = learner.normalised(left_out & is_test)
        for members, _, values in on_own_calibrations(normalised, observed, calibrations):
            group = observed.iloc[members]
            predicted = pd.DataFrame(values, group.index)
            rows.append(
                {
                    "left_out": kind,
                    "name": group[kind].iloc[0],
                    "trt_r": group.trt_ms.corr(predicted.trt_ms),
                    "length_trt_r": group.trt_ms.corr(group.word.str.len()),
                }
            )
    if not rows:
        raise InputError("None of the corpora or languages to leave out has a test split here.")
    table = pd.DataFrame(rows).groupby(["left_out", "name"], as_index=False).mean()
    means = table.groupby("left_out", as_index=False).mean(numeric_only=True).assign(name=MEAN)
    table = pd.concat([table, means]).sort_values("left_out", kind="stable", ignore_index=True)
    return table.assign(gain=table.trt_r - table.length_trt_r)
