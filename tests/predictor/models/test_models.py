import json
import shutil

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from predictor import ModelUnavailableError, Options, load, predict
from predictor.measures import CORE_MEASURES, by_name, link, unlink
from predictor.models import adapter
from predictor.options import SHIPPED
from predictor.text.prepare import prepare_text
from predictor.training.effects import measure_effects
from predictor.training.forest_learner import as_arrays


@pytest.mark.parametrize("leaf_words", [3, 500])
def test_stored_trees_predict_as_scikit_learn_does(leaf_words):
    inputs = np.random.default_rng(0).normal(size=(300, 5)).astype(np.float32)
    forest = RandomForestRegressor(7, min_samples_leaf=leaf_words, random_state=0)
    forest.fit(inputs, inputs[:, 0] * inputs[:, 1])
    np.testing.assert_allclose(as_arrays(forest).predict(inputs), forest.predict(inputs), atol=2e-3)


def test_the_link_is_undone_and_ffd_never_exceeds_trt():
    values = by_name(CORE_MEASURES, np.array([[200.0, 60, 300, 150, 0.7]]))
    np.testing.assert_allclose([*unlink(link(values)).values()], [*values.values()])
    impossible = unlink(link(values | {"ffd_ms": np.array([400.0])}))
    assert impossible["ffd_ms"] == impossible["trt_ms"]


def test_rare_and_long_words_read_slower(each_predictor):
    effects = measure_effects(load(each_predictor)).set_index("effect")
    for name in ("frequency", "length"):
        assert effects.slower[name] >= 0.9 * effects.pairs[name]


def test_the_shipped_adapter_is_active(backbone):
    model = adapter.Predictor(Options(exact=True))
    text = prepare_text("Dogs bark at night.").sentences
    trained = model.normalised(text)["trt_ms"]
    model.network.encoder.use_adapters(None)
    assert np.abs(model.normalised(text)["trt_ms"] - trained).max() > 1e-3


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
