import pytest

from predictor import InputError, predict
from predictor.features.matrix import FEATURES
from predictor.models.base import load_model
from predictor.reasons import GROUPS, group_of, reasons_for
from predictor.text.prepare import prepare_text
from tests.support.texts import sentences


def why(text, word):
    return reasons_for(load_model("forest"), prepare_text(text, "en"), text.index(word))


def test_the_parts_add_up_to_the_forests_own_time():
    text = " ".join([*sentences(40), "A stoat ran.", *sentences(40, seed=1)])
    reasons = why(text, "stoat")
    assert reasons["trt_ms"] == predict(text, "en", "forest")["words"][401]["trt_ms"]
    whole = reasons["average_ms"] + sum(reasons["groups"].values())
    assert whole == pytest.approx(reasons["trt_ms"], abs=0.4)


def test_each_cause_lands_in_its_own_group():
    rare = why("Those small white stoat never stand still", "stoat")["groups"]
    assert (max(rare, key=rare.get), rare["length"]) == ("rarity", 0)
    long = why("We got the information by car", "information")["groups"]
    assert max(long, key=long.get) in ("length", "sound")
    assert {group_of(feature) for feature in FEATURES} == set(GROUPS)


def test_an_offset_inside_a_word_is_refused():
    with pytest.raises(InputError, match="No word"):
        why("Dogs bark.", "ark")
