"""Reads eye-tracking corpora into the sentences and features that serving would build."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError
from predictor.features.matrix import FEATURES, feature_matrix
from predictor.languages import get_language
from predictor.measures import CORE_MEASURES, LOG, MEASURES, Values
from predictor.text.sentences import Sentence, into_sentences
from predictor.text.spelling import core, normal_form
from predictor.training.measurements import read_frame

TASK_LABELS = ["FFDAvg", "FFDStd", "TRTAvg", "TRTStd"]
LABELS = {measure.column: name for name, measure in MEASURES.items()}
"""The measure in each column of a training table."""
_SPLITS = ("train", "dev", "test")
TEXT = ["corpus", "language", "text_id"]
_NUMBERS = ["pos", "n_readers", "n_fixated", *(MEASURES[name].column for name in CORE_MEASURES)]
_OPTIONAL = [column for column in LABELS if column not in _NUMBERS]

SOUND_CMCL_CORPORA = ("BSC", "Provo", "ZuCo2")
"""The shared task's corpora that are trained on.

In GECO, ZuCo1 and RSC the shared task's labels sit on the wrong words; PoTeC and PAHEC are read
from their millisecond tables. These three have a minimum of zero, so the task's min-max scaling
only multiplied them by a constant, which the corpus's offset in log time absorbs.
"""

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
        return [m for m in MEASURES if m in CORE_MEASURES or self.words[m].notna().any()]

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
    """The dataset in a training table, or in a folder of them.

    A folder that has `reading-times/` is read from there, along with the sound part of any
    `cmcl2022/` beside it.
    """
    folder = source / "reading-times" if (source / "reading-times").is_dir() else source
    paths = [source] if source.is_file() else sorted(folder.glob("*.csv"))
    if not paths:
        raise InputError(f"There is no training table in {source}. Name one with --data.")
    tables = [read_frame(path, [*TEXT, "word", "split"], _NUMBERS, _OPTIONAL) for path in paths]
    words = pd.concat(tables).assign(in_ms=True)
    for split in ("train", "dev"):
        if (path := source / "cmcl2022" / f"{split}.csv").exists():
            table = read_shared_task(path).assign(split=split, in_ms=False)
            words = pd.concat([words, table[table.corpus.isin(SOUND_CMCL_CORPORA)]])
    words = words.rename(columns=LABELS).sort_values([*TEXT, "pos"], ignore_index=True)
    words = words.assign(**{name: np.nan for name in MEASURES if name not in words})
    _check(words)
    # A time of zero stands for a word that nobody fixated.
    unseen = (words.ffd_ms == 0) | (words.trt_ms == 0)
    for name, measure in MEASURES.items():
        if measure.count_column == "n_fixated":
            words.loc[unseen, name] = np.nan
        if measure.link is LOG:
            words.loc[words[name] == 0, name] = np.nan
    return make_dataset(_without_leaks(words))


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
        for sentence in into_sentences([(get_language(text.language.iloc[0]), list(text.word))])
    ]
    return Dataset(words, sentences, feature_matrix(sentences, list(FEATURES)))


def read_shared_task(path: Path, *, labelled: bool = True) -> pd.DataFrame:
    numbers = ["word_id", *(TASK_LABELS if labelled else [])]
    table = read_frame(path, ["language", "sentence_id", "word"], numbers)
    table = table.rename(columns={"sentence_id": "text_id", "word_id": "pos"})
    return table.assign(corpus=table.text_id.str.partition("-")[0])


def _check(words: pd.DataFrame) -> None:
    words["split"] = words.split.str.strip().str.lower()
    faults = {
        f"a split that is not one of {', '.join(_SPLITS)}": ~words.split.isin(_SPLITS),
        "a negative time or count": (words[[*MEASURES, "n_readers", "n_fixated"]] < 0).any(axis=1),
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
    texts = [text for _, text in words.groupby(TEXT, sort=False)]
    rank = {split: number for number, split in enumerate(_SPLITS)}
    owners: dict[tuple[str, ...], set[tuple[str, int]]] = {}
    runs = [_runs(text) for text in texts]
    for text, its_runs in zip(texts, runs, strict=True):
        for run in its_runs:
            owners.setdefault(run, set()).add((text.corpus.iloc[0], rank[text.split.iloc[0]]))
    return pd.concat(
        text
        for text, its_runs in zip(texts, runs, strict=True)
        if not any(
            corpus != text.corpus.iloc[0] and held_out > rank[text.split.iloc[0]]
            for run in its_runs
            for corpus, held_out in owners[run]
        )
    )


def _runs(text: pd.DataFrame) -> set[tuple[str, ...]]:
    """Runs of consecutive words, so that copies match across case, punctuation and small edits."""
    words = [letters.casefold() for word in text.word if (letters := core(word))]
    starts = range(max(len(words) - _SHARED_RUN, 0) + 1)
    return {tuple(words[start : start + _SHARED_RUN]) for start in starts}
