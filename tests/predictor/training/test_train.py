import numpy as np
import pandas as pd
import pytest

from predictor import PREDICTORS, InputError, Options, load, predict
from predictor.models.card import model_card
from predictor.training import adapter_learner, evaluation
from predictor.training.corpora import load_dataset
from predictor.training.norm_estimation import estimate_norms
from tests.support import tiny
from tests.support.texts import SENTENCES, WORDS, numbers


@pytest.fixture(autouse=True)
def _small_backbone(tiny_backbone, monkeypatch):
    monkeypatch.setattr(adapter_learner, "BACKBONE", tiny_backbone)


@pytest.fixture
def trained(command, write, tmp_path):
    """Trains on a table, and gives the models' folder and the data's file."""

    def train(table, predictor, *options, name="models"):
        data = write(table.to_csv(index=False), f"{name}.csv")
        arguments = ("--data", data, "--out", tmp_path / name, "--predictor", predictor)
        status, _, errors = command("train", *arguments, *options)
        assert status == 0, errors
        return tmp_path / name, data

    return train


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_a_trained_model_learns_its_data_and_knows_its_errors(trained, command, predictor):
    folder, data = trained(tiny.corpus(texts=200), predictor)
    (row,) = evaluation.evaluate(load(predictor, folder, True), load_dataset(data)).itertuples()
    assert row.trt_r > 0.85
    assert row.trt_mae_ms < 35
    assert 0.72 < row.trt_coverage < 0.88
    status, out, _ = command("evaluate", "--model", folder, "--data", data, "--save")
    assert status == 0
    assert f" {round(row.trt_r, 3)}" in out
    assert (
        model_card(Options(predictor=predictor, model=folder))["trained"][0]["figures"]["corpus"]
        == "Lab"
    )


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_fine_tuning_takes_on_the_labs_pace_and_keeps_other_languages(trained, predictor):
    both = pd.concat([tiny.corpus(), tiny.corpus("Other", "de", seed=1)])
    base, _ = trained(both, predictor, name="base")
    lab = tiny.corpus("Slow", pace=2, seed=2).assign(FFDStd=np.nan)
    tuned, _ = trained(lab, predictor, "--fine-tune", base, name="tuned")
    for code, pace in (("en", 2), ("de", 1)):
        before = predict(SENTENCES[code], code, predictor, model=base, exact=True)
        after = predict(SENTENCES[code], code, predictor, model=tuned)
        assert after["model"] != before["model"]
        ratio = numbers(after["words"])[:, 2].mean() / numbers(before["words"])[:, 2].mean()
        assert ratio == pytest.approx(pace, rel=0.1)


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_training_again_into_one_folder_replaces_the_loaded_model(trained, predictor):
    answers = []
    for pace in (1, 2):
        folder, _ = trained(tiny.corpus(pace=pace), predictor)
        answers.append(predict(SENTENCES["en"], "en", predictor, model=folder, exact=True))
    first, second = (numbers(answer["words"])[:, 2].mean() for answer in answers)
    assert second / first == pytest.approx(2, rel=0.1)
    assert answers[0]["model"] != answers[1]["model"]
    assert load(predictor, folder, True) is load(predictor, folder, True)


def test_the_test_split_teaches_nothing(trained):
    table = tiny.corpus()
    changed = table.assign(TRTAvg=table.TRTAvg.where(table.split != "test", 9999))
    first, second = (trained(t, "forest", name=n)[0] for t, n in ((table, "a"), (changed, "b")))
    assert load("forest", first).manifest == load("forest", second).manifest


def test_a_slow_lab_does_not_move_the_reported_level(trained):
    table = pd.concat([tiny.corpus("MECO"), tiny.corpus("Slow", texts=100, pace=2, seed=1)])
    words = predict("The river was old.", "en", "forest", model=trained(table, "forest")[0])[
        "words"
    ]
    assert words[1]["trt_ms"] == pytest.approx(200 + 25 * 5, rel=0.1)


def test_another_corpus_cannot_leak_a_test_sentence(write):
    table = tiny.corpus(texts=8)
    copy = table.assign(corpus="Copy", split="train", word=table.word.str.upper())
    words = load_dataset(write(pd.concat([table, copy]).to_csv(index=False))).words
    assert set(words[words.corpus == "Copy"].text_id) == set("012456")


def test_labels_on_the_wrong_words_are_warned_of(command, write, tmp_path):
    shuffled = tiny.corpus("Shifted", seed=1).assign(word=lambda t: np.roll(t.word, 1))
    data = write(pd.concat([tiny.corpus(), shuffled]).to_csv(index=False))
    errors = command("train", "--data", data, "--out", tmp_path, "--predictor", "forest")[2]
    assert "reading times in Shifted hardly follow word length" in errors
    assert "Lab" not in errors


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"split": "holdout"}, "a split that is not one of"),
        ({"pos": 1}, "two words with the same pos"),
        ({"TRTAvg": "slow"}, "line 2: TRTAvg is 'slow'"),
        ({"TRTAvg": "1,234"}, "not clearly a number"),
        ({"p_fixated": 80}, "above 1"),
    ],
)
def test_a_bad_training_table_names_its_fault(write, change, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(tiny.corpus(texts=4).assign(**change).to_csv(index=False)))


def test_training_does_not_replace_a_folder_of_other_files(command, write, tmp_path):
    (tmp_path / "forest").mkdir()
    notes = write("mine", "forest/notes.txt")
    data = write(tiny.corpus().to_csv(index=False))
    assert "not a model" in command("train", "--data", data, "--out", tmp_path)[2]
    assert notes.read_text() == "mine"


def test_a_corpus_left_out_is_scored_by_a_model_that_never_saw_it(write):
    backwards = tiny.corpus("CopCo", "da", seed=1).assign(TRTAvg=lambda t: 2000 - t.TRTAvg)
    data = load_dataset(write(pd.concat([tiny.corpus(), backwards]).to_csv(index=False)))
    table = evaluation.evaluate_left_out("forest", data).set_index("name")
    assert table.trt_r["CopCo"] < -0.8


def test_norms_are_regressed_on_embeddings(write, tmp_path, tiny_backbone, monkeypatch):

    from predictor import LANGUAGES
    from predictor.training import norm_estimation

    monkeypatch.setattr(norm_estimation, "LANGUAGES", {"en": LANGUAGES["en"]})
    rows = [f"{a} {b},{1 + len(a) / 3},{6 - len(b) / 3}" for a in WORDS[:8] for b in WORDS[-8:]]
    glasgow = write("word,concreteness,imageability\n" + "\n".join(rows))
    with (tmp_path / "norms.npz").open("wb") as out:
        r = estimate_norms(glasgow, out, tiny_backbone, 20)
    assert r["concreteness"] > 0.5
    with np.load(tmp_path / "norms.npz") as table:
        assert table["en.ratings"].shape == (20, 2)


@pytest.mark.parametrize("name", ["train", "papers", "norms"])
def test_the_data_must_be_named(command, capfd, name):
    with pytest.raises(SystemExit):
        command(name)
    assert "required: --data" in capfd.readouterr().err


def test_only_the_effects_are_judged_without_data(command):
    assert "--data" in command("evaluate")[2]
    assert "frequency" in command("evaluate", "--effects", "--predictor", "forest")[1]
