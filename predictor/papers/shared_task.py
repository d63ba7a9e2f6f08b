"""The shared task's files, its scores, and its answer format."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error, r2_score

from predictor.training.corpora import TASK_LABELS, TEXT, Dataset, make_dataset, read_shared_task

ALL = "all"


@dataclass(frozen=True)
class Split:
    """One of the task's files.

    Some sentences give each word two rows, which are one position in `data`.
    """

    rows: pd.DataFrame
    data: Dataset
    positions: np.ndarray
    """The word in `data` of each of `rows`."""

    @classmethod
    def read(cls, path: Path, *, labelled: bool = True) -> "Split":
        rows = read_shared_task(path, labelled=labelled).reset_index(drop=True)
        places = rows.groupby([*TEXT, "pos"], sort=False, as_index=False)
        words = places.agg(
            {"word": "first", **dict.fromkeys(TASK_LABELS if labelled else [], "mean")}
        )
        # Every row needs a prediction, even one whose word is blank.
        words["word"] = words.word.replace("", "_")
        return cls(rows, make_dataset(words), places.ngroup().to_numpy())

    def score(self, predicted: np.ndarray) -> pd.DataFrame:
        """MAE and R² for each measure and their mean, overall and by language and corpus.

        A system that covers some languages predicts NaN for the others, and has no overall row.
        """
        by_row = predicted[self.positions]
        groups = {(ALL, ALL): np.arange(len(self.rows))} | {
            (kind, name): rows
            for kind in ("language", "corpus")
            for name, rows in self.rows.groupby(kind).indices.items()
        }
        lines = []
        for (kind, name), rows in groups.items():
            if np.isnan(by_row[rows]).any():
                continue
            pair = self.rows[TASK_LABELS].iloc[rows], by_row[rows]
            mae, r2 = (f(*pair, multioutput="raw_values") for f in (mean_absolute_error, r2_score))
            for line in zip([*TASK_LABELS, ALL], [*mae, mae.mean()], [*r2, r2.mean()], strict=True):
                lines.append((kind, name, *line))
        return pd.DataFrame(lines, columns=["by", "group", "measure", "mae", "r2"])

    def write_answer(self, predicted: np.ndarray, path: Path) -> None:
        """Write the test file with the four measures added, laid out like `train.csv`."""
        answer = self.rows.rename(columns={"text_id": "sentence_id", "pos": "word_id"})
        answer[TASK_LABELS] = predicted[self.positions].round(4)
        path.parent.mkdir(parents=True, exist_ok=True)
        answer[["language", "sentence_id", "word_id", "word", *TASK_LABELS]].to_csv(
            path, index=False
        )


def baseline(train: Dataset, target: Dataset, by: str | None, statistic: str) -> np.ndarray:
    """The training mean or median, over everything or within each language or corpus."""
    if by is None:
        return np.tile(train.words[TASK_LABELS].agg(statistic), (len(target.words), 1))
    levels = train.words.groupby(by)[TASK_LABELS].agg(statistic)
    return np.array(levels.reindex(target.words[by]))


def label_fault(shared: pd.DataFrame, sources: pd.DataFrame) -> pd.DataFrame:
    """Each corpus's r between word length and TRT, in the task's files and in its source.

    Longer words take longer. A corpus in which they do not has its labels on the wrong words.
    """

    def by_source(words: pd.DataFrame) -> list[pd.Series]:
        """With the language, since the task's GECO is Dutch and the one in milliseconds English."""
        return [words.corpus.str.partition("-")[0].rename("corpus"), words.language]

    def length_r(words: pd.DataFrame, trt: str) -> pd.Series:
        return words.groupby(by_source(words))[trt].corr(words.word.str.len())

    table = {
        "rows": shared.groupby(by_source(shared)).size(),
        "length_r": length_r(shared, "TRTAvg"),
        "length_r_in_source": length_r(sources, "trt_ms"),
    }
    return pd.DataFrame(table).dropna(subset="rows").astype({"rows": int}).reset_index()
