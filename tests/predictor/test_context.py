"""What a sentence's numbers may depend on: itself and the text before it."""

import numpy as np
import pytest

from predictor import load
from predictor.text.prepare import prepare_text
from predictor.training.effects import measure_effects, measure_experiments
from tests.support.needs import ROOT
from tests.support.news import NEWS, paragraph
from tests.support.texts import SENTENCES, numbers


@pytest.mark.parametrize("code", ["en", "de", "fi", "he", "zh"])
def test_what_follows_changes_nothing(code, each_predictor):
    model, sentence = load(each_predictor), SENTENCES[code]
    alone = model.predict(sentence, code)["words"]
    for gap in ("" if code == "zh" else " ", "\n\n"):
        followed = model.predict(sentence + gap + paragraph(code) * 3, code)["words"]
        for first, second in zip(alone, followed, strict=False):
            assert second == pytest.approx(first, abs=0.11)


def test_unrelated_text_before_changes_little(each_predictor):
    model, changes = load(each_predictor), []
    for code in NEWS:
        alone = model.predict(SENTENCES[code], code)["words"]
        behind = model.predict(f"{paragraph(code)}\n\n{SENTENCES[code]}", code)["words"]
        times = [sum(word["expected_ms"] for word in it[-len(alone) :]) for it in (alone, behind)]
        changes.append(times[1] / times[0] - 1)
    assert np.abs(changes).mean() < 0.05


def test_a_long_text_scores_the_same_in_any_chunks(backbone):
    model, text = load("adapter"), prepare_text(f"{paragraph('en')} " * 21, "en").sentences
    assert sum(map(len, text)) > 900
    whole, parts = (
        model.score(text),
        [model.score(text[n : n + 17]) for n in range(0, len(text), 17)],
    )
    for name, column in whole.items():
        assert [value for part in parts for value in part[name]] == pytest.approx(column, abs=0.11)


def test_a_text_has_no_slow_start_or_end(each_predictor):
    model, sentence = (
        load(each_predictor),
        "The committee approved the new budget after a long debate.",
    )
    alone = numbers(model.predict(sentence, "en")["words"])
    within = model.predict(f"{SENTENCES['en']} {sentence} {SENTENCES['en']}", "en")["words"]
    np.testing.assert_allclose(numbers(within[10:20])[[1, -1], 2], alone[[1, -1], 2], rtol=0.1)


def test_the_adapter_slows_down_on_garden_paths_and_unexpected_words(backbone):
    effects = (
        measure_effects(load("adapter")).set_index("effect").loc[["garden path", "predictability"]]
    )
    assert (effects.mean_ms > 12).all()
    assert (effects.slower >= 0.8 * effects.pairs).all()


def test_it_does_so_in_published_experiments_as_documented(backbone, corpora):
    effects = measure_experiments(load(exact=True), corpora / "experiments").set_index("effect")
    manual = (ROOT / "docs/model-card.md").read_text("utf-8")
    for pairs, slower, mean_ms in effects.itertuples(index=False):
        assert f"| {pairs} | {slower} | {mean_ms:+.0f} |" in manual
