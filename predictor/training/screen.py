"""The effects of each lab's page, lines and trials, which training takes out of the labels."""

import numpy as np
import pandas as pd
from scipy import sparse

from predictor.training.corpora import Dataset

_PASSAGE_SENTENCES = 2


def screen_terms(data: Dataset, drift_everywhere: bool = False) -> np.ndarray:
    """For each word, what says where it stood on the screen and in the trial.

    Where a text is one sentence, its place in the text is its place in the sentence. So only the
    words at its edges are marked there, and the drift over a text only in corpora of passages.
    Beside a base model, which has the sentence's effects already, it can be marked everywhere.
    """
    words = data.words
    before, after, sentences = data.feature_columns(
        ["place_in_text", "left_in_text", "sentences_before"]
    ).T
    of_texts = pd.Series(sentences + 1).where(after == 0)
    passages = of_texts.groupby(words.corpus).transform("mean").to_numpy() > _PASSAGE_SENTENCES
    passages = passages | drift_everywhere
    starts_line = (words.line.diff().fillna(0) != 0).to_numpy() & (before > 0)
    edges = [before == 0, before == 1, after == 0, starts_line, np.roll(starts_line, -1)]
    return np.column_stack([*edges, np.log1p(before) * passages, np.log1p(after) * passages])


def separate(
    values: np.ndarray,
    weights: np.ndarray,
    shared: np.ndarray,
    terms: np.ndarray,
    words: pd.DataFrame,
) -> tuple[np.ndarray, np.ndarray]:
    """The effect of the `shared` columns, and of each corpus's own screen, from one regression.

    Fitting them together leaves to the language what it can explain. The screen's effect averages
    zero in each group, so that taking it out keeps the group's level.
    """
    groups, corpora = words.group.to_numpy(), pd.factorize(words.corpus)[0]

    def centred(columns: np.ndarray) -> np.ndarray:
        totals = np.bincount(groups, weights).clip(1e-12)
        means = [np.bincount(groups, weights * column) / totals for column in columns.T]
        within: np.ndarray = columns - np.column_stack(means)[groups]
        return within

    width = terms.shape[1]
    columns = (corpora[:, None] * width + np.arange(width)).ravel()
    own = sparse.csr_array((centred(terms).ravel(), columns, np.arange(len(terms) + 1) * width))
    design = sparse.hstack([sparse.csr_array(centred(shared)), own], "csr")
    weighted = design.T * weights
    gram = (weighted @ design).toarray() + np.eye(design.shape[1])
    slopes = np.linalg.solve(gram, weighted @ centred(values[:, None])[:, 0])
    return shared @ slopes[: shared.shape[1]], own @ slopes[shared.shape[1] :]
