from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from predictor.models.encoder import LANGUAGE, TASK, Encoder
from predictor.papers import danish, ipa_systems, reproduction, setups
from predictor.papers.adapter_systems import run_setup
from predictor.papers.shared_task import Split, label_fault
from predictor.training.corpora import TASK_LABELS
from tests.support import tiny

CORPORA = (("Provo", "en", 0.1), ("ZuCo2", "en", 0.05), ("PoTeC", "de", 0.03), ("BSC", "zh", 0.1))
FROM_THE_HUB = {"roberta-ner": "start_from", "stack-adapterhub": "language_adapters"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Made-up files in the shared task's layout, with every row of one sentence doubled."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "cmcl2022").mkdir()
    (folder / "corpora").mkdir()
    copco = tiny.corpus("CopCo", "da", texts=8)
    copco.to_csv(folder / "corpora/copco.csv", index=False)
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


def save_adapter(backbone, folder, seed=0):
    encoder = Encoder(backbone, None)
    torch.manual_seed(seed)
    encoder.use_adapters(None)
    encoder.save_adapter(folder)
    return str(folder)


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


def test_the_baselines_are_the_training_data_s_mean_and_medians(papers, data):
    train, dev = (pd.read_csv(data / f"cmcl2022/{name}.csv") for name in ("train", "dev"))
    train = train.drop_duplicates()
    corpus = [rows.sentence_id.str.partition("-")[0] for rows in (train, dev)]
    guesses = {
        "mean": train[TASK_LABELS].mean().to_numpy(),
        "median-per-language": train.groupby("language")[TASK_LABELS].median().loc[dev.language],
        "median-per-corpus": train.groupby(corpus[0])[TASK_LABELS].median().loc[corpus[1]],
    }
    tables = papers("baselines")
    for name, guess in guesses.items():
        errors = dev[TASK_LABELS].to_numpy() - np.asarray(guess)
        assert mae(tables[name]) == pytest.approx(np.abs(errors).mean())


def test_the_label_fault_shows_in_the_corpus_whose_labels_are_shuffled(data):
    rows = Split.read(data / "cmcl2022/train.csv").rows
    shuffled = rows.corpus == "ZuCo2"
    source = rows[shuffled].assign(corpus="ZuCo2-NR", trt_ms=rows.TRTAvg)
    rows.loc[shuffled, "TRTAvg"] = np.random.default_rng(0).permutation(rows.TRTAvg[shuffled])
    table = label_fault(rows, source).set_index("corpus")
    assert list(table.index[table.length_r < 0.2]) == ["ZuCo2"]
    assert table.length_r.drop("ZuCo2").min() > 0.7
    assert table.length_r_in_source["ZuCo2"] > 0.7


def test_the_answers_hold_the_predictions_that_were_scored(papers, data, tmp_path):
    name = "together-per-measure"
    scores = papers(name)[name].query("group == 'all'").set_index("measure").mae
    first, second = (pd.read_csv(tmp_path / name / f"subtask{n}/answer.txt") for n in (1, 2))
    for number, answer in enumerate((first, second), 1):
        asked = pd.read_csv(data / f"cmcl2022/test-subtask{number}.csv")
        pd.testing.assert_frame_equal(answer.drop(columns=TASK_LABELS), asked)
    # The first subtask's words are the dev file's.
    errors = first[TASK_LABELS] - pd.read_csv(data / "cmcl2022/dev.csv")[TASK_LABELS]
    assert list(errors.abs().mean()) == pytest.approx(list(scores[TASK_LABELS]), abs=1e-3)


@pytest.mark.parametrize("name", [n for n in setups.SETUPS if n not in FROM_THE_HUB])
def test_a_set_up_fits_each_measure_of_each_word_in_each_language(
    data, tiny_backbone, tmp_path, name
):
    setup = setups.SETUPS[name]
    train = Split.read(data / "cmcl2022/train.csv").data

    def made_up(words):
        """Labels that mark first words, the other way in every second measure and in Chinese."""
        turned = (words.language == "zh") & setup.per_language
        marked = (words.pos == 0) ^ turned
        return pd.DataFrame(
            dict(zip(TASK_LABELS, [10.0 * marked, 10.0 * ~marked] * 2, strict=True))
        )

    train = replace(train, words=train.words.assign(**made_up(train.words)))
    schedule = replace(setup.schedule, epochs=12, rate=1e-2, head_rate=1e-2, batch_pieces=128)
    setup = replace(setup, backbone=tiny_backbone, schedule=schedule)
    predicted = run_setup(setup, train, [train], tmp_path)[0]
    covered = train.words.language.isin(setup.languages or ["en", "de", "zh"])
    assert np.isnan(predicted[~covered]).all()
    predicted, wanted = pd.DataFrame(predicted, columns=TASK_LABELS), made_up(train.words)
    for _, rows in predicted[covered].groupby(train.words.language):
        assert rows.corrwith(wanted).min() > 0.5  # Mixed-up labels would give 0, or -1.


def test_a_set_up_for_some_languages_reports_only_those(papers):
    assert set(papers("stack-large")["stack-large"].group) == {"en", "zh"}


@pytest.mark.parametrize(("name", "field"), FROM_THE_HUB.items())
def test_a_set_up_builds_on_the_adapter_in_a_folder(papers, tiny_backbone, tmp_path, name, field):
    def mae_from(seed, folder):
        return mae(papers(name, **{field: save_adapter(tiny_backbone, folder, seed)})[name])

    first, same, other = (mae_from(seed, tmp_path / str(n)) for n, seed in enumerate((1, 1, 2)))
    assert first == same != other


def test_only_the_task_adapter_of_a_stack_is_trained(tiny_backbone, tmp_path):
    encoder = Encoder(tiny_backbone, None)
    encoder.use_adapters(None, save_adapter(tiny_backbone, tmp_path))
    assert encoder.model.active_adapters.children == [LANGUAGE, TASK]
    trainable = [name for name, value in encoder.named_parameters() if value.requires_grad]
    assert trainable
    assert all(f".{TASK}." in name for name in trainable)


def test_what_cannot_be_loaded_is_listed_as_not_measured(papers, tmp_path):
    (tmp_path / "empty").mkdir()
    for name, field in (("roberta-ner", "start_from"), ("translate-train", "translator")):
        assert list(papers(name, **{field: str(tmp_path / "empty")})[name]) == ["not measured"]


@pytest.fixture
def translator(tmp_path_factory, monkeypatch):
    """A Marian model's folder. Its weights are random, so it is made to give each word twice."""

    def twice(self, input_ids, **_):
        return input_ids.repeat(1, 2)

    monkeypatch.setattr(danish.MarianMTModel, "generate", twice)
    return tiny.translator(tmp_path_factory.mktemp("marian"))


@pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")
@pytest.mark.parametrize(
    ("name", "corpora", "language"),
    [
        ("translate-train", {"Provo", "ZuCo2"}, "da"),
        ("translate-test-en", {"Provo", "ZuCo2"}, "en"),
        ("translate-test-en-no-provo", {"ZuCo2"}, "en"),
        ("translate-test-de", {"PoTeC"}, "de"),
    ],
)
def test_a_route_to_danish_translates_one_side_and_keeps_its_labels(
    papers, data, translator, monkeypatch, name, corpora, language
):
    given = []

    def by_length(setup, train, targets, workshop):
        given.extend([train.words, targets[0].words])
        assert run_setup(setup, train, targets, workshop)[0].std(axis=0).min() > 0
        return [np.outer(targets[0].words.word.str.len(), [1, 1, 1, -1])]

    monkeypatch.setattr(danish, "run_setup", by_length)
    table = papers(name, translator=translator)[f"{name}-danish"]
    train, test = given
    assert set(train.corpus) == corpora
    assert {*train.language, *test.language} == {language}
    doubled = [words.word.str.fullmatch(r"(.+) \1").mean() for words in given]
    assert doubled == pytest.approx([1, 0] if language == "da" else [0, 1], abs=0.1)
    copco = pd.read_csv(data / "corpora/copco.csv").query("split == 'test'")
    r = copco[TASK_LABELS].corrwith(copco.word.str.len()) * [1, 1, 1, -1]
    assert table.iloc[0].to_dict() == pytest.approx(r.to_dict(), abs=0.03)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_ipa_models_are_judged_on_words_that_they_have_not_seen(papers, data, monkeypatch):
    monkeypatch.setattr(ipa_systems, "FOLDS", 2)
    tables = papers("ipa")
    rows = pd.concat(pd.read_csv(data / f"cmcl2022/{name}.csv") for name in ("train", "dev"))
    r = tables["ipa-correlations"].set_index("feature").TRTAvg
    assert len(r) == 14 + 1
    assert r["length"] == pytest.approx(
        np.corrcoef(rows.word.str.strip(".").str.len(), rows.TRTAvg)[0, 1], abs=0.01
    )
    assert r["observed FFDAvg"] == pytest.approx(np.corrcoef(rows.FFDAvg, rows.TRTAvg)[0, 1])

    errors = tables["ipa-cross-validation"].query("measure == 'TRTAvg'")
    errors = errors.pivot_table("mae", "learner", "ffd_feature") / rows.TRTAvg.mean()
    assert set(errors.index) == {"linear", "mlp", "knn", "forest"}
    # Only the observed FFD gives away a corpus's pace, and nothing can foresee the 10% of noise.
    assert (errors.observed < 0.7 * errors.predicted).all()
    assert errors.observed["forest"] == pytest.approx(0.1, abs=0.025)
    assert mae(tables["ipa-observed-ffd"]) < mae(tables["ipa-predicted-ffd"])
