import pytest

from predictor import InputError, load
from tests.support.texts import sentences


def test_the_parts_add_up_to_the_time_that_is_predicted(each_predictor):
    model = load(each_predictor)
    text = " ".join([*sentences(40), "A stoat ran.", *sentences(40, seed=1)])
    why = model.explain(text, 401, "en")
    assert why["trt_ms"] == pytest.approx(
        model.predict(text, "en")["words"][401]["trt_ms"], abs=0.1
    )
    whole = why["average_ms"] + sum(why["groups"].values())
    assert whole == pytest.approx(why["trt_ms"], abs=0.45)
    assert ("network" in why["groups"]) == (each_predictor == "adapter")


def test_each_cause_lands_in_its_own_group():
    rare = load("forest").explain("Those small white stoat never stand still", "stoat", "en")[
        "groups"
    ]
    assert (max(rare, key=rare.get), rare["length"]) == ("rarity", 0)
    long = load("forest").explain("We got the information by car", "information", "en")["groups"]
    assert max(long, key=long.get) in ("length", "sound")
    assert set(long) == {"length", "rarity", "sound", "position", "neighbours", "kind of word"}


def test_a_word_is_named_by_its_index_or_its_spelling():
    explain, text = load("forest").explain, "Dogs bark loudly."
    wanted = explain(text, 2)
    assert wanted != explain(text, 1)
    assert wanted == explain(text, -1) == explain(text, "loudly") == explain(text, "loudly.")
    assert wanted == explain(["Dogs", "\n", "bark", "loudly."], 3)


@pytest.mark.parametrize("word", ["ark", 2, -3])
def test_a_word_that_the_text_lacks_is_refused(word):
    with pytest.raises(InputError, match="has no word"):
        load("forest").explain("Dogs bark.", word)
