"""Runs the systems by name and writes their tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.errors import InputError, ModelUnavailableError
from predictor.options import NATIVE
from predictor.papers.adapter_systems import run_setup
from predictor.papers.danish import ROUTES, correlations, run_route
from predictor.papers.ipa_systems import PAPER_FEATURES, feature_correlations, run_ipa
from predictor.papers.setups import SETUPS, Setup
from predictor.papers.shared_task import ALL, Split, baseline, label_fault
from predictor.training.corpora import TASK_LABELS, Dataset, load_dataset

SYSTEMS = ("label-fault", "baselines", "ipa", *SETUPS, *ROUTES)

_BASELINES = {
    "mean": (None, "mean"),
    "median-per-language": ("language", "median"),
    "median-per-corpus": ("corpus", "median"),
}
_SUBTASKS = ("subtask1", "subtask2")

Tables = Iterator[tuple[str, pd.DataFrame]]


class Reproduction:
    """A run of the papers' systems on the shared task's files.

    Each system is trained on `train.csv` alone, and scored on `dev.csv` as it ends training.
    """

    def __init__(
        self,
        data: Path,
        out: Path,
        epochs: int | None = None,
        per_measure: bool = False,
        language_adapters: str | None = None,
    ) -> None:
        """Read the task's files. The last three arguments replace that part of every set-up."""
        self._data, self._out = data, out
        self._epochs, self._per_measure = epochs, per_measure
        self._language_adapters = language_adapters
        self._train = Split.read(data / "cmcl2022" / "train.csv")
        self._dev = Split.read(data / "cmcl2022" / "dev.csv")

    def run(self, names: Sequence[str]) -> Tables:
        """Write every table into the output folder, and yield a summary of each."""
        if unknown := [name for name in names if name not in SYSTEMS]:
            raise InputError(f"There is no system {unknown[0]!r}. Use: {', '.join(SYSTEMS)}.")
        self._out.mkdir(parents=True, exist_ok=True)
        for name in names:
            try:
                for title, table in self._tables(name):
                    table.to_csv(self._out / f"{title}.csv", index=False, float_format="%.4f")
                    yield title, _summary(table)
            except ModelUnavailableError as error:
                yield name, pd.DataFrame({"not measured": [str(error)]})

    def _tables(self, name: str) -> Tables:
        train, dev = self._train, self._dev
        if name == "label-fault":
            yield name, label_fault(self._labelled, self._in_ms.words)
        elif name == "baselines":
            for title, (by, statistic) in _BASELINES.items():
                yield title, dev.score(baseline(train.data, dev.data, by, statistic))
            length = np.tile(self._danish.words.word.str.len(), (len(TASK_LABELS), 1)).T
            yield "length-danish", pd.DataFrame([correlations(self._danish, length)])
        elif name == "ipa":
            results = run_ipa(train.data, dev.data)
            yield "ipa-cross-validation", results.cross_validation
            for source, predicted in results.predictions.items():
                yield f"ipa-{source}-ffd", dev.score(predicted)
            features = np.vstack(
                [s.data.feature_columns(PAPER_FEATURES)[s.positions] for s in (train, dev)]
            )
            yield "ipa-correlations", feature_correlations(features, self._labelled)
        elif name in ROUTES:
            route = replace(ROUTES[name], setup=self._changed(ROUTES[name].setup))
            predicted = run_route(route, train.data, self._danish, self._workshop)
            yield f"{name}-danish", pd.DataFrame([correlations(self._danish, predicted)])
        else:
            yield from self._adapter_tables(name)

    def _adapter_tables(self, name: str) -> Tables:
        setup = self._changed(SETUPS[name])
        targets = [self._dev.data, self._danish, *(test.data for test in self._tests)]
        dev, danish, *answers = run_setup(setup, self._train.data, targets, self._workshop)
        for subtask, test, answer in zip(_SUBTASKS, self._tests, answers, strict=True):
            if not np.isnan(answer).any():
                test.write_answer(answer, self._out / name / subtask / "answer.txt")
        yield name, self._dev.score(dev)
        if not np.isnan(danish).any():
            yield f"{name}-danish", pd.DataFrame([correlations(self._danish, danish)])

    def _changed(self, setup: Setup) -> Setup:
        if epochs := self._epochs:
            setup = replace(setup, schedule=replace(setup.schedule, epochs=epochs))
        if self._language_adapters and setup.language_adapters:
            setup = replace(setup, language_adapters=self._language_adapters)
        return replace(setup, per_measure=setup.per_measure or self._per_measure)

    @property
    def _workshop(self) -> Path:
        return self._out.resolve() / "language-adapters"

    @cached_property
    def _labelled(self) -> pd.DataFrame:
        return pd.concat([self._train.rows, self._dev.rows], ignore_index=True)

    @cached_property
    def _tests(self) -> list[Split]:
        paths = (self._data / "cmcl2022" / f"test-{subtask}.csv" for subtask in _SUBTASKS)
        return [Split.read(path, labelled=False) for path in paths]

    @cached_property
    def _in_ms(self) -> Dataset:
        data = load_dataset(self._data / "corpora")
        return data.where(data.words.in_ms & (data.words.readers == NATIVE))

    @cached_property
    def _danish(self) -> Dataset:
        words = self._in_ms.words
        return self._in_ms.where((words.corpus == "CopCo") & (words.split == "test"))


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    """A table of scores cut down to each measure overall, and each language over the measures."""
    if "by" not in table:
        return table
    kept = (table.by == ALL) | ((table.by == "language") & (table.measure == ALL))
    return table[kept].drop(columns="by")
