from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from predictor.models.encoder import LANGUAGE, TASK, Encoder
from predictor.papers import danish, ipa_systems, reproduction, setups
from predictor.papers.shared_task import Split
from predictor.training.corpora import TASK_LABELS
from tests.support import tiny

CORPORA = (("Provo", "en", 0.1), ("ZuCo2", "en", 0.05), ("PoTeC", "de", 0.03), ("BSC", "zh", 0.1))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Made-up files in the shared task's layout, with every row of one sentence doubled."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "cmcl2022").mkdir()
    (folder / "reading-times").mkdir()
    copco = tiny.corpus("CopCo", "da", texts=8)
    copco.to_csv(folder / "reading-times/copco.csv", index=False)
    table = pd.concat(
        tiny.corpus(c, code, 16, pace, n) for n, (c, code, pace) in enumerate(CORPORA)
    )
    table = pd.concat([table, table[table.text_id == 3]])
    for name, rows, labels in (
        ("train", table[table.split == "train"], TASK_LABELS),
        ("dev", table[table.split == "test"], TASK_LABELS),
        ("test-subtask1", table[table.split == "test"], []),
        ("test-subtask2", copco, []),
    ):
        rows = rows.assign(sentence_id=rows.corpus + "-" + rows.text_id.astype(str))
        rows = rows.assign(word_id=rows.pos.astype(float))
        columns = ["language", "sentence_id", "word_id", "word", *labels]
        rows[columns].to_csv(folder / f"cmcl2022/{name}.csv", index=False)
    return folder


@pytest.fixture
def papers(data, tmp_path, tiny_backbone, monkeypatch):
    """Runs a system on the tiny backbone, and gives its tables."""

    def tables(name, **changes):
        if name in setups.SETUPS:
            setup = replace(setups.SETUPS[name], backbone=tiny_backbone, **changes)
            monkeypatch.setitem(setups.SETUPS, name, setup)
        elif name in danish.ROUTES:
            route = danish.ROUTES[name]
            route = replace(route, setup=replace(route.setup, backbone=tiny_backbone), **changes)
            monkeypatch.setitem(danish.ROUTES, name, route)
        return dict(reproduction.Reproduction(data, tmp_path).run([name]))

    return tables


@pytest.fixture
def saved_adapter(tiny_backbone, tmp_path):
    encoder = Encoder(tiny_backbone, None)
    encoder.use_adapters(None)
    encoder.save_adapter(tmp_path / "adapter")
    return tmp_path / "adapter"


def mae(table):
    return table.query("group == 'all' and measure == 'all'").mae.item()


def test_scores_are_mae_and_r2_over_every_row(data):
    dev = Split.read(data / "cmcl2022/dev.csv")
    assert len(dev.rows) == len(dev.data.words) + 40
    scores = dev.score(dev.data.words[TASK_LABELS].to_numpy() + np.array([1, 2, 3, 6]))
    overall = scores[scores.by == "all"].set_index("measure")
    assert list(overall.mae) == pytest.approx([1, 2, 3, 6, 3])
    assert overall.r2["TRTAvg"] == pytest.approx(1 - 9 / dev.rows.TRTAvg.var(ddof=0))
    assert set(scores.group) == {"all", "en", "de", "zh", "Provo", "ZuCo2", "PoTeC", "BSC"}


@pytest.mark.parametrize("name", ["per-language", "stack", "stack-first-piece", "ours"])
def test_a_set_up_beats_the_mean(papers, name):
    assert mae(papers(name)[name]) < 0.8 * mae(papers("baselines")["mean"])


def test_an_adapter_for_each_measure_writes_both_answers(papers, data, tmp_path):
    assert "together-per-measure-danish" in papers("together-per-measure")
    for subtask in ("subtask1", "subtask2"):
        answer = pd.read_csv(tmp_path / "together-per-measure" / subtask / "answer.txt")
        asked = pd.read_csv(data / f"cmcl2022/test-{subtask}.csv")
        pd.testing.assert_frame_equal(answer.drop(columns=TASK_LABELS), asked)
        assert (answer.TRTAvg > answer.FFDStd).all()


def test_a_set_up_for_some_languages_reports_only_those(papers):
    assert set(papers("stack-large")["stack-large"].group) == {"en", "zh"}


def test_adapters_load_from_a_folder(papers, saved_adapter):
    assert mae(papers("roberta-ner", start_from=str(saved_adapter))["roberta-ner"]) > 0
    tables = papers("stack-adapterhub", language_adapters=str(saved_adapter))
    assert mae(tables["stack-adapterhub"]) > 0


def test_only_the_task_adapter_of_a_stack_is_trained(tiny_backbone, saved_adapter):
    encoder = Encoder(tiny_backbone, None)
    encoder.use_adapters(None, saved_adapter)
    assert encoder.model.active_adapters.children == [LANGUAGE, TASK]
    trainable = [name for name, value in encoder.named_parameters() if value.requires_grad]
    assert trainable
    assert all(f".{TASK}." in name for name in trainable)


def test_what_cannot_be_loaded_is_listed_as_not_measured(papers, tmp_path):
    (tmp_path / "empty").mkdir()
    for name, field in (("roberta-ner", "start_from"), ("translate-train", "translator")):
        assert list(papers(name, **{field: str(tmp_path / "empty")})[name]) == ["not measured"]


@pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")
@pytest.mark.parametrize("name", danish.ROUTES)
def test_each_route_to_danish_runs_through_a_translator(papers, name, tmp_path_factory):
    translator = tiny.translator(tmp_path_factory.mktemp("marian"))
    table = papers(name, translator=translator)[f"{name}-danish"]
    assert list(table) == TASK_LABELS
    assert table.abs().le(1).all(axis=None)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_ipa_models_have_fourteen_features_and_four_learners(papers, monkeypatch):
    monkeypatch.setattr(ipa_systems, "FOLDS", 2)
    tables = papers("ipa")
    assert len(tables["ipa-correlations"]) == 14 + 1
    forest = tables["ipa-cross-validation"].query("learner == 'forest'").set_index("ffd_feature")
    assert len(tables["ipa-cross-validation"]) == 3 * 4
    assert forest.mae["observed"] < forest.mae["predicted"]
