"""The shipped weights against their documented figures."""

import re

import pandas as pd
import pytest

from predictor import LANGUAGES, Options, load, predict
from predictor.models.card import load_figures, model_card
from predictor.training.corpora import load_dataset
from predictor.training.evaluation import evaluate, floor_shares
from tests.support.needs import ROOT
from tests.support.texts import SENTENCES

LEAST_MECO_R = {"adapter": 0.735, "forest": 0.74}

# Summed TRT of each test sentence, for the adapter and the forest. These hold without the corpora,
# and move if a transcriber, a frequency list or a feature does. If our own code moved them, raise
# RECIPE in predictor/models/version.py.
TOTALS_MS = {
    "da": (2607, 2687),
    "de": (3286, 3358),
    "en": (3083, 3021),
    "et": (2602, 2599),
    "he": (2652, 2680),
    "hi": (3154, 3187),
    "ko": (2084, 2142),
    "ru": (2469, 2486),
    "zh": (2936, 2919),
}
# The other measures' sums over the English one, for second-language readers.
OTHER_TOTALS = {
    "gaze_ms": (2583.2, 2605.2),
    "go_past_ms": (4056.1, 4012.7),
    "first_pass_prob": (5.95, 5.94),
    "regress_prob": (2.25, 2.15),
    "fixations": (17.05, 16.87),
}


@pytest.fixture(scope="module")
def data(corpora):
    return load_dataset(corpora)


def test_the_weights_reach_their_stored_figures(data, each_predictor):
    measured = evaluate(load(each_predictor, exact=True), data)
    stored = pd.DataFrame(load_figures(Options(predictor=each_predictor).folder))
    stored = stored.astype(measured.dtypes)
    pd.testing.assert_frame_equal(measured, stored, rtol=2e-3, atol=2e-3, check_dtype=False)
    meco = measured.set_index(["corpus", "language"]).loc["MECO", "mean"]
    assert meco.trt_r >= LEAST_MECO_R[each_predictor]
    assert 0.75 <= meco.trt_coverage <= 0.85
    assert 0.75 <= meco.ffd_coverage <= 0.85


def test_few_recorded_words_are_at_the_frequency_floor(data):
    shares = floor_shares(data).set_index("language").share
    assert len(shares) == 16
    assert shares.max() < 0.1
    manual = (ROOT / "docs/model-card.md").read_text("utf-8")
    for code, share in shares.items():
        assert f"{LANGUAGES[code].name} {share:.1%}" in " ".join(manual.split())


def test_the_int8_model_loses_no_accuracy(data, backbone):
    stored = pd.DataFrame(load_figures(Options(predictor="adapter").folder))
    lost = stored.trt_r - evaluate(load("adapter"), data).trt_r
    assert lost.max() <= 0.003


def test_the_documented_figures_are_the_stored_ones():
    manual = (ROOT / "docs/model-card.md").read_text("utf-8")
    adapter, forest = (model_card(Options(predictor=name)) for name in ("adapter", "forest"))
    assert {adapter["version"], forest["version"]} == set(
        re.findall(r"`(\w+-[0-9a-f]{8})`", manual)
    )
    for ours, theirs in zip(adapter["trained"], forest["trained"], strict=True):
        if (a := ours["figures"]) and (f := theirs["figures"]):
            r = [f"{value:.3f}" for value in (a["trt_r"], f["trt_r"], a["length_trt_r"])]
            mae = [f"{v:.1f}" for v in (a["trt_mae_ms"], f["trt_mae_ms"], a["length_trt_mae_ms"])]
            language = ours["language"]
            cells = [language.name, ours["tier"], ", ".join(ours["corpora"]), *r, *mae]
            assert f"| {' | '.join(cells)} |" in manual


def test_the_documented_left_out_figures_and_recordings_are_the_stored_ones():
    manual, readme = (
        (ROOT / name).read_text("utf-8") for name in ("docs/model-card.md", "README.md")
    )
    adapter, forest = (model_card(Options(predictor=name)) for name in ("adapter", "forest"))
    assert len(adapter["left_out"]) == 3
    for ours, theirs in zip(adapter["left_out"], forest["left_out"], strict=True):
        pairs = zip(ours["pairs"], theirs["pairs"], strict=True)
        assert " | ".join(f"{a:.3f} / {f:.3f} ({top:.2f})" for (a, top), (f, _) in pairs) in manual
    for card in (adapter, forest):
        assert " | ".join(f"{row['trt_r']:.2f}" for row in card["left_out"]) in readme
    for name, codes in adapter["recorded_in"].items():
        assert re.search(rf"`{name}`[^|]*\| {', '.join(codes)} \|", manual)


def test_the_documented_tiers_are_the_models_own(each_predictor):
    manual, tiers = (ROOT / "docs/predictions.md").read_text("utf-8"), load(each_predictor).tiers
    for tier in ("measured", "relative", "estimated"):
        codes = sorted(code for code in LANGUAGES if tiers[code] == tier)
        assert f"| {tier} | {', '.join(codes)} |" in manual


@pytest.mark.parametrize("code", TOTALS_MS)
def test_predictions_are_the_same_on_every_machine(code, each_predictor):
    words = predict(SENTENCES[code], code, each_predictor, exact=True)["words"]
    total = sum(word["trt_ms"] for word in words)
    assert total == pytest.approx(TOTALS_MS[code][each_predictor == "forest"], rel=1e-3)


def test_so_are_the_other_measures_and_readers(each_predictor):
    words = predict(SENTENCES["en"], "en", each_predictor, exact=True, readers="l2").to_frame()
    wanted = {name: totals[each_predictor == "forest"] for name, totals in OTHER_TOTALS.items()}
    assert dict(words[list(wanted)].sum()) == pytest.approx(wanted, rel=3e-3)
