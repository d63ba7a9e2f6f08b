"""Reads eye-tracking corpora into the sentences and features that serving would build."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.features.matrix import FEATURES, feature_matrix
from predictor.languages import get_language
from predictor.measures import CORE_MEASURES, EXCESS, LOG, MEASURES, Values, link
from predictor.options import NATIVE, reader_group
from predictor.tables.columns.number_format import SHORTEST_MS
from predictor.text.sentences import Sentence, into_sentences
from predictor.text.spelling import core, normal_form
from predictor.training.measurements import read_frame

TASK_LABELS = ["FFDAvg", "FFDStd", "TRTAvg", "TRTStd"]
LABELS = {measure.column: name for name, measure in MEASURES.items()}
"""The measure in each column of a training table."""
GROUP = ["corpus", "language", "readers"]
TEXT = [*GROUP, "text_id"]

_SPLITS = ("train", "dev", "test")
_WITH_SKIPS = ["FFDZeroAvg", "GDZeroAvg", "TRTZeroAvg"]
"""The columns of means in which a reader who skipped the word counts as zero."""
_SPREADS = [it.sd_column for it in MEASURES.values() if it.sd_column not in ("", *LABELS)]
_NUMBERS = ["n_readers", "n_fixated", *LABELS, *_WITH_SKIPS, *_SPREADS]
_TIMES = [it.column for it in MEASURES.values() if it.unit == "ms" and not it.is_sd]
_UNSCALED_CORPORA = ("BSC",)
"""The corpora whose times are known only up to a factor."""
_ASSUMED_READERS = 30
_SHARED_RUN = 8


@dataclass(frozen=True)
class Dataset:
    """Labelled sentences. `words` and `features` have a row for each of their words, in order."""

    words: pd.DataFrame
    sentences: list[Sentence]
    features: np.ndarray
    """A column for each of FEATURES."""

    @property
    def measures(self) -> list[str]:
        """The measures that a new model would learn: the core ones, and others that have labels."""
        linked = link(self.labels(list(MEASURES)))
        return [m for m in MEASURES if m in CORE_MEASURES or np.isfinite(linked[m]).any()]

    @property
    def groups(self) -> dict[tuple[str, str, str], np.ndarray]:
        """The rows of each corpus, language and group of readers."""
        return cast(dict[tuple[str, str, str], np.ndarray], self.words.groupby(GROUP).indices)

    @property
    def inner(self) -> np.ndarray:
        """True for the words that are neither the first nor the last of their text."""
        return np.asarray(self.feature_columns(["place_in_text", "left_in_text"]).all(axis=1))

    def labels(self, measures: Sequence[str]) -> Values:
        """The observed values, with NaN where one is unknown."""
        return {name: np.array(self.words[name], np.float64) for name in measures}

    def feature_columns(self, names: Sequence[str]) -> np.ndarray:
        return self.features[:, list(map(list(FEATURES).index, names))]

    def where(self, keep: "pd.Series[bool] | np.ndarray") -> "Dataset":
        """A subset. `keep` must not cut through a sentence."""
        mask = np.asarray(keep)
        ends = np.cumsum([len(sentence.words) for sentence in self.sentences])
        sentences = [s for s, end in zip(self.sentences, ends, strict=True) if mask[end - 1]]
        return Dataset(self.words[mask].reset_index(drop=True), sentences, self.features[mask])


def load_dataset(source: Path) -> Dataset:
    """The dataset in a training table, in a folder of them, or in that folder's `corpora/`."""
    folder = source / "corpora" if (source / "corpora").is_dir() else source
    paths = [source] if source.is_file() else sorted(folder.glob("*.csv"))
    if not paths:
        raise InputError(f"There is no training table in {source}. Name one with --data.")
    words = pd.concat(map(_read_table, paths)).sort_values([*TEXT, "pos"], ignore_index=True)
    _check(words)
    # A time of zero stands for a word that nobody fixated.
    unseen = (words.ffd_ms == 0) | (words.trt_ms == 0)
    for name, measure in MEASURES.items():
        if measure.count_column != "n_readers":
            words.loc[unseen, name] = np.nan
        if measure.link in (LOG, EXCESS):
            words.loc[words[name] == 0, name] = np.nan
    words["in_ms"] = ~words.corpus.isin(_UNSCALED_CORPORA)
    words = words.groupby(GROUP)[words.columns].apply(_without_skips).reset_index(drop=True)
    readers = words.n_readers.fillna(_ASSUMED_READERS)
    fixated = words.n_fixated.fillna(readers * words.fix_prob.fillna(0.7))
    first_pass = (readers * words.first_pass_prob).fillna(fixated)
    words = words.assign(n_readers=readers, n_fixated=fixated, n_first_pass=first_pass)
    return make_dataset(_without_leaks(words))


def _read_table(path: Path) -> pd.DataFrame:
    strings = ["corpus", "language", "text_id", "word", "split"]
    table = read_frame(path, strings, ["pos"], [*_NUMBERS, "line"], ["readers"], _TIMES)
    for name in table.columns.intersection([*_TIMES, *_WITH_SKIPS]):
        usual = table[name].where(table[name] > 0).groupby(table.corpus).median()
        if (usual < SHORTEST_MS).any():
            raise InputError(
                f"In {path.name}, {name} is usually {usual.min():g}, which is no reading time in "
                "ms. If it is in seconds, multiply the times by 1000."
            )
    if table.columns.intersection([*LABELS, *_WITH_SKIPS]).empty:
        raise InputError(f"{path.name} has no measure. Give it one of: {', '.join(LABELS)}.")
    table = table.reindex(columns=[*strings, "readers", "pos", "line", *_NUMBERS])
    return table.rename(columns=LABELS).assign(
        language=[get_language(name).code for name in table.language],
        readers=table.readers.astype(object).fillna("").map(reader_group),
    )


def _without_skips(group: pd.DataFrame) -> pd.DataFrame:
    """One group's words, with its measures estimated if it has only means with skips in.

    That takes the share who fixate. First fixations vary little, so their mean with skips gives an
    estimate of it, which correlates 0.95 with the truth in MECO. The level then stays unknown.
    """
    if group.trt_ms.notna().any() or group[_WITH_SKIPS].isna().all(axis=None):
        return group
    if group.fix_prob.isna().all():
        if group.FFDZeroAvg.isna().all():
            name = group.corpus.iloc[0]
            raise InputError(f"{name} has means with skips in, which need p_fixated or FFDZeroAvg.")
        rising = 1.15 * group.FFDZeroAvg / group.FFDZeroAvg.quantile(0.9)
        group = group.assign(fix_prob=rising / (1 + rising**8) ** (1 / 8), in_ms=False)
    times = group[["TRTZeroAvg", "GDZeroAvg"]].div(group.fix_prob, axis=0).replace(0, np.nan)
    return group.assign(trt_ms=times.TRTZeroAvg, gaze_ms=times.GDZeroAvg)


def make_dataset(words: pd.DataFrame) -> Dataset:
    """The dataset of some words. Each text's rows must stand together, in reading order."""
    languages = [get_language(name) for name in words.language]
    words = words.assign(
        language=[language.code for language in languages],
        word=list(map(normal_form, words.word, languages)),
    )
    words = words[words.word != ""].reset_index(drop=True)
    sentences = [
        sentence
        for _, text in words.groupby(TEXT, sort=False)
        for sentence in into_sentences([(text.language.iloc[0], list(text.word))])
    ]
    return Dataset(words, sentences, feature_matrix(sentences, list(FEATURES)))


def read_shared_task(path: Path, *, labelled: bool = True) -> pd.DataFrame:
    numbers = ["word_id", *(TASK_LABELS if labelled else [])]
    table = read_frame(path, ["language", "sentence_id", "word"], numbers)
    table = table.rename(columns={"sentence_id": "text_id", "word_id": "pos"})
    return table.assign(corpus=table.text_id.str.partition("-")[0], readers=NATIVE)


def _check(words: pd.DataFrame) -> None:
    words["split"] = words.split.str.strip().str.lower()
    faults = {
        f"a split that is not one of {', '.join(_SPLITS)}": ~words.split.isin(_SPLITS),
        "a negative time or count": (words[[LABELS.get(name, name) for name in _NUMBERS]] < 0).any(
            axis=1
        ),
        **{
            f"a {measure.column} above 1": words[name] > 1
            for name, measure in MEASURES.items()
            if measure.unit == "probability"
        },
        "two words with the same pos": words.duplicated([*TEXT, "pos"]),
        "words in more than one split": words.groupby(TEXT).split.transform("nunique") > 1,
    }
    for fault, rows in faults.items():
        if rows.any():
            word = words[rows].iloc[0]
            raise InputError(f"Text {word.text_id!r} of {word.corpus} has {fault}.")


def _without_leaks(words: pd.DataFrame) -> pd.DataFrame:
    """Drop texts that repeat a held-out sentence of another corpus, as ZuCo2 does ZuCo1's."""
    by_text = words.groupby(TEXT, sort=False)
    runs = by_text.word.apply(_runs)
    sources = list(
        zip(by_text.corpus.first(), by_text.split.first().map(_SPLITS.index), strict=True)
    )
    owners: dict[tuple[str, ...], set[tuple[str, int]]] = {}
    for source, its_runs in zip(sources, runs, strict=True):
        for run in its_runs:
            owners.setdefault(run, set()).add(source)
    leaks = [
        any(other != corpus and later > split for run in its_runs for other, later in owners[run])
        for (corpus, split), its_runs in zip(sources, runs, strict=True)
    ]
    return words[~np.array(leaks)[by_text.ngroup()]]


def _runs(text: "pd.Series[str]") -> set[tuple[str, ...]]:
    """Runs of consecutive words, so that copies match across case, punctuation and small edits."""
    words = [letters.casefold() for word in text if (letters := core(word))]
    starts = range(max(len(words) - _SHARED_RUN, 0) + 1)
    return {tuple(words[start : start + _SHARED_RUN]) for start in starts}
