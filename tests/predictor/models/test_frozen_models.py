"""Folders of models that earlier releases trained on made-up data, with a tiny backbone.

Release 0.2.0's learnt French. Release 0.4.0's learnt English, and was fine-tuned on German.
"""

import json
import shutil

import pytest

from predictor import PREDICTORS, WORD_FIELDS, InputError, load
from predictor.models.folder import read_manifest, write_manifest
from tests.support import tiny
from tests.support.needs import FROZEN
from tests.support.texts import assert_same, numbers

PREDICTED = json.loads((FROZEN / "models-0.2.0.json").read_text("utf-8"))
IN_SPANISH = json.loads((FROZEN / "models-0.2.0-es.json").read_text("utf-8"))
"""What that release predicted with them."""


def opened(release, tmp_path):
    folder = shutil.copytree(FROZEN / f"models-{release}", tmp_path / "models")
    manifest, backbone = folder / "adapter/model.json", FROZEN / "models-0.2.0/backbone"
    manifest.write_text(manifest.read_text().replace('"BACKBONE"', json.dumps(str(backbone))))
    return folder


@pytest.fixture
def models(tmp_path):
    return opened("0.2.0", tmp_path)


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_format_2_predicts_what_it_did_and_leaves_the_newer_measures_empty(tmp_path, predictor):
    before = json.loads((FROZEN / "models-0.4.0.json").read_text("utf-8"))
    model = load(predictor, opened("0.4.0", tmp_path), exact=True)
    answer = model.predict(before["text"], "en")
    for word, earlier in zip(answer["words"], before[predictor], strict=True):
        assert word["text"] == earlier["text"]
        assert_same(numbers([word]), numbers([earlier]))
        assert {word[name] for name in WORD_FIELDS if name not in earlier} == {None}
    assert "left_in_text" in model.features
    assert predictor == "adapter" or model.version == model.manifest.trained_as
    with pytest.raises(InputError, match="gave this text no gaze_ms"):
        answer.heatmap("gaze")
    with pytest.raises(InputError, match=r"It has: native for every language\.$"):
        model.predict(before["text"], "en", readers="l2")


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_they_predict_what_they_did_where_no_feature_has_been_corrected(models, predictor):
    words = load(predictor, models, exact=True).predict(IN_SPANISH["text"], "es")["words"]
    given = [{name for name, value in word.items() if value is not None} for word in words]
    assert given == [{*it, "language"} for it in IN_SPANISH[predictor]]
    assert_same(numbers(words), numbers(IN_SPANISH[predictor]))


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_they_read_the_corrected_features_under_another_version(models, predictor):
    model = load(predictor, models, exact=True)
    words, before = model.predict(PREDICTED["text"], "fr")["words"], PREDICTED[predictor]
    assert (before[0]["ipa"], words[0]["ipa"]) == ("ləs", "le")
    times = [[word["trt_ms"] for word in it] for it in (words, before)]
    assert times[1] != times[0] == pytest.approx(times[1], rel=0.1)
    assert not model.version.startswith(model.manifest.trained_as)


def test_tiers_are_the_models_own(models):
    model = load("forest", models)
    assert (model.tiers["fr"], model.tiers["de"]) == ("measured", "estimated")
    assert model.predict("Die Kinder lesen ein Buch.", "de")["tier"] == "estimated"
    assert "- Lab\n" in model.cite()
    assert "MECO" not in model.cite()


def test_the_present_format_describes_the_same_model(models):
    before = read_manifest(models / "forest")
    write_manifest(models / "forest", before)
    assert json.loads((models / "forest/model.json").read_text())["format"] == 3
    assert read_manifest(models / "forest") == before


def test_they_can_be_fine_tuned(models, command, write):
    data = write(tiny.corpus("Other", "de", texts=12).to_csv(index=False))
    assert command("train", "--data", data, "--fine-tune", models, "--out", models)[0] == 0
    for predictor in PREDICTORS:
        tiers = load(predictor, models, exact=True).tiers
        assert {code for code, tier in tiers.items() if tier == "measured"} == {"de", "fr"}
