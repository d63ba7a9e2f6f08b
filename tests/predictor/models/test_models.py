import json
import shutil

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor

from predictor import ModelUnavailableError, Options, load, predict
from predictor.measures import MEASURES, by_name, link, unlink
from predictor.models import adapter
from predictor.options import SHIPPED
from predictor.text.prepare import prepare_text
from predictor.training.effects import measure_effects
from predictor.training.growing import boosted_arrays, forest_arrays


@pytest.mark.parametrize("leaf_words", [3, 500])
def test_stored_trees_predict_as_scikit_learn_does(leaf_words):
    inputs = np.random.default_rng(0).normal(size=(300, 5)).astype(np.float32)
    forest = RandomForestRegressor(7, min_samples_leaf=leaf_words, random_state=0)
    forest.fit(inputs, inputs[:, 0] * inputs[:, 1])
    np.testing.assert_allclose(
        forest_arrays(forest).predict(inputs), forest.predict(inputs), atol=2e-3
    )
    boosted = HistGradientBoostingRegressor(max_iter=20, min_samples_leaf=leaf_words)
    boosted.fit(inputs, 1 + inputs[:, 0] * inputs[:, 1])
    np.testing.assert_allclose(
        boosted_arrays(boosted).predict(inputs), boosted.predict(inputs), atol=5e-3
    )


def test_the_link_is_undone():
    values = by_name(MEASURES, np.array([[200.0, 60, 300, 150, 0.7, 240, 330, 0.6, 0.2, 1.4]]))
    np.testing.assert_allclose([*unlink(link(values)).values()], [*values.values()])


def test_any_outputs_become_possible_values():
    values = unlink(by_name(MEASURES, np.random.default_rng(0).normal(0, 5, (1000, len(MEASURES)))))
    for less, more in (
        ("ffd_ms", "trt_ms"),
        ("gaze_ms", "go_past_ms"),
        ("first_pass_prob", "fix_prob"),
    ):
        assert (values[less] <= values[more]).all()
    assert values["fixations"].min() == 1
    assert 0 < values["regress_prob"].min() < values["regress_prob"].max() <= 1


def test_rare_and_long_words_read_slower(each_predictor):
    effects = measure_effects(load(each_predictor)).set_index("effect")
    for name in ("frequency", "length"):
        assert effects.slower[name] >= 0.9 * effects.pairs[name]


def test_the_shipped_adapter_is_active(backbone):
    model = adapter.Predictor(Options(exact=True))
    text = prepare_text("Dogs bark at night.").sentences
    trained = model.normalised(text)[1]
    model.network.encoder.use_adapters(None)
    assert np.abs(model.normalised(text)[1] - trained).max() > 1e-3


def test_the_weights_are_small_and_hold_no_code():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".npz", ".safetensors"}
    assert sum(path.stat().st_size for path in files) < 40e6


@pytest.mark.parametrize(
    ("file", "contents", "message"),
    [
        ("model.json", "{", "damaged"),
        ("model.json", json.dumps({"format": 99}), "newer Dwellmap"),
        ("stand-0.npz", "PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_folder_that_cannot_be_opened_says_why(tmp_path, file, contents, message):
    shutil.copytree(SHIPPED / "forest", tmp_path / "forest")
    (tmp_path / "forest" / file).write_text(contents)
    with pytest.raises(ModelUnavailableError, match=message):
        predict("Dogs bark.", predictor="forest", model=tmp_path)
