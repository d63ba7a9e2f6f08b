import re

import numpy as np
import pandas as pd
import pytest

from predictor import PREDICTORS, InputError, ModelUnavailableError, Options, load, predict
from predictor.models.card import model_card
from predictor.training import adapter_learner, evaluation
from predictor.training.corpora import load_dataset
from predictor.training.norm_estimation import estimate_norms
from tests.support import tiny
from tests.support.texts import SENTENCES, WORDS, numbers, sentences

COLUMNS = ["corpus", "language", "text_id", "pos", "word", "split"]


@pytest.fixture(autouse=True)
def _small_backbones(tiny_backbone, tiny_language_model, monkeypatch):
    monkeypatch.setattr(adapter_learner, "LANGUAGE_MODEL", tiny_language_model)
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
    for code in ("en", "de", "fi"):
        before, after = (predict(SENTENCES[code], code, predictor, model=m) for m in (base, tuned))
        assert after["model"] != before["model"]
        ratio = numbers(after["words"])[:, 2].mean() / numbers(before["words"])[:, 2].mean()
        assert (
            ratio == pytest.approx(2, rel=0.1)
            if code == "en"
            else after["words"] == before["words"]
        )


def test_fine_tuning_learns_what_the_lab_shows_and_prints_before_and_after(
    command, write, tmp_path
):
    lab = tiny.corpus(texts=120)[COLUMNS].assign(readers="dyslexic")
    lab["GDAvg"] = np.where(lab.word.str.len() > 6, 200, 400) * np.linspace(1, 1.01, len(lab))
    options = "--fine-tune", "--predictor", "forest", "--out", tmp_path / "models"
    status, out, _ = command("train", "--data", write(lab.to_csv(index=False)), *options)
    before, after = map(float, re.search(r"gaze_r +(\S+) +(\S+)", out).groups())
    assert (status, before < 0, after > 0.8) == (0, True, True)

    model, shipped = load(model=tmp_path / "models"), load("forest")
    assert model.predict("Dogs bark.", "en", readers="dyslexic")["readers"] == "dyslexic"
    for code, readers in (("en", "native"), ("en", "l2"), ("da", "dyslexic")):
        answers = (it.predict(SENTENCES[code], code, readers=readers) for it in (model, shipped))
        assert next(answers)["words"] == next(answers)["words"]


def test_a_folder_with_one_predictor_needs_no_name_for_it(trained, command, write):
    folder, data = trained(tiny.corpus(), "forest")
    for model in (folder, folder / "forest"):
        status, out, _ = command("score", write("text\nDogs bark.\n"), "--model", model)
        assert (status, load("forest", folder).version in out) == (0, True)
        assert (
            command("train", "--data", data, "--fine-tune", model, "--out", folder / "tuned")[0]
            == 0
        )
    with pytest.raises(ModelUnavailableError, match="no adapter model"):
        load("adapter", folder)


def test_a_labs_screen_is_not_learnt(trained):
    table = tiny.corpus(texts=200).assign(line=lambda t: t.index // 7)
    table = table.assign(text_id=table.index // 40, pos=table.index % 40, split="train")
    starts_line = table.line.diff() > 0
    table["TRTAvg"] *= np.where(table.pos == 1, 3, 1) * np.where(starts_line, 1.5, 1)
    table["TRTAvg"] *= 1.4 - 0.15 * np.log1p(table.pos)
    words = predict("The dog saw the old dog.", "en", model=trained(table, "forest")[0])["words"]
    assert words[1]["trt_ms"] == pytest.approx(words[3]["trt_ms"], rel=0.06)


def test_few_readers_do_not_lower_the_level(trained):
    table = tiny.corpus(texts=200).assign(n_readers=3, n_fixated=2)
    table["TRTAvg"] *= np.random.default_rng(0).lognormal(-0.18, 0.6, len(table))  # Its mean is 1.
    model = load("forest", trained(table, "forest")[0])
    times = pd.concat(it.to_frame() for it in model.predict_many(sentences(30, seed=5), "en"))
    assert times.trt_ms.mean() == pytest.approx((200 + 25 * times.text.str.len()).mean(), rel=0.05)


def test_means_with_skips_in_teach_a_language_but_not_its_level(trained):
    other = tiny.corpus("Zeros", "de", pace=3, seed=1)
    zeros = {f"{name}ZeroAvg": other[f"{name}Avg"] * other.p_fixated for name in ("FFD", "TRT")}
    table = pd.concat([tiny.corpus(), other[COLUMNS].assign(**zeros)])
    answer = predict("The river was old.", "de", model=trained(table, "forest")[0])
    assert answer["tier"] == "relative"
    assert answer["words"][1]["trt_ms"] == pytest.approx(200 + 25 * 5, rel=0.15)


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
        ({"TRTAvg": "1,23,4"}, "not clearly a number"),
        ({"p_fixated": 80}, "above 1"),
        ({"readers": "children"}, "Use one of: native, l2, dyslexic"),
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
    for name in ("CopCo", "da"):
        (row,) = evaluation.evaluate_left_out("forest", data, [name]).itertuples()
        assert (row.corpus, row.words, row.trt_r < -0.8) == ("CopCo", 60 * 8, True)
    with pytest.raises(InputError, match="some, but not all, of: CopCo, Lab"):
        evaluation.evaluate_left_out("forest", data, ["Other"])


def test_the_noise_ceiling_is_the_r_of_the_true_means(write):
    table = tiny.corpus(texts=400).assign(TRTStd=400, n_fixated=16)
    true = 200 + 25 * table.word.str.len()
    table["TRTAvg"] = true + 500 + np.random.default_rng(0).normal(0, 100, len(table))
    figures = evaluation.evaluate(load("forest"), load_dataset(write(table.to_csv(index=False))))
    assert figures.trt_ceiling[0] == pytest.approx(figures.length_trt_r[0], abs=0.04)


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
