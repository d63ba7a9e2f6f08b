"""The library as a notebook uses it."""

import copy
import json
import pickle
import tomllib

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import predictor
from predictor import InputError, Result, load, score_frame
from tests.support.needs import ROOT
from tests.support.texts import SENTENCES, assert_same, numbers, sentences

DESIGN = {
    "item": [1, 1, 2, 2],
    "condition": list("abab"),
    "text": ["We saw | a dog.", "We saw | a wolfhound.", "I fed | the cat.", "I fed | the stoat."],
}


@pytest.fixture
def forest():
    return load("forest")


def test_the_release_and_the_model_describe_themselves(forest):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert predictor.__version__ == project["version"]
    assert list(forest.predict("Dogs bark.")["words"][0]) == [
        "text",
        "start",
        "end",
        "language",
        *forest.fields,
    ]
    assert (forest.measures["trt_ms"].unit, forest.readers) == ("ms", ["native", "l2", "dyslexic"])
    for named in (forest.version, project["version"], "Takmaz", "Imperial", "MECO: Siegelman"):
        assert named in forest.cite()


@pytest.mark.parametrize("package", ["", *"commands heatmap models runtime tables text".split()])
def test_every_public_name_exists(package):
    module = __import__(f"predictor.{package}".rstrip("."), fromlist=["__all__"])
    assert module.__all__
    assert all(getattr(module, name) is not None for name in module.__all__)


def test_many_texts_get_what_each_gets_alone_in_few_batches(each_predictor, monkeypatch):
    model, texts = load(each_predictor), [*SENTENCES.values(), ["Own", "words."], *sentences(300)]
    alone, begin, batches = [model.predict(text) for text in texts[:40]], model._begin, []
    monkeypatch.setattr(model, "_begin", lambda *part: batches.append(1) or begin(*part))
    together = model.predict_many(iter(texts))
    assert (len(together), len(batches)) == (len(texts), 1)
    for one, other in zip(alone, together, strict=False):
        assert (one.text, one | {"words": 0}) == (other.text, other | {"words": 0})
        assert_same(numbers(one["words"]), numbers(other["words"]))


def test_a_text_that_spans_batches_keeps_its_own_words(forest):
    texts = ["Dogs bark.", " ".join(sentences(1100)), "Cats purr."]
    assert forest.predict_many(texts, "en") == [forest.predict(text, "en") for text in texts]
    assert forest.predict_many([]) == []


def test_a_bad_text_among_many_is_named(forest):
    with pytest.raises(InputError, match="index 1: The text is empty"):
        forest.predict_many(["Dogs bark.", " "])
    with pytest.raises(TypeError, match=r"index 1: text must be.*not float"):
        forest.predict_many(pd.Series(["Dogs bark.", None]))
    with pytest.raises(TypeError, match="a list of texts, not str"):
        forest.predict_many("Dogs bark.")


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pl.Series, iter])
def test_own_words_are_kept_as_they_are(forest, kind):
    words = forest.predict(kind(["我们今天", "读书"]))["words"]
    assert [(word["text"], word["length"]) for word in words] == [("我们今天", 4), ("读书", 2)]
    assert forest.predict(kind(["Dogs", "bark."])) == forest.predict("Dogs bark.")


@given(
    st.lists(st.sampled_from(["dog", "New York", "", " ", "\n", "\u200b", "a—b", "."]), max_size=8)
)
def test_own_words_line_up_with_the_answer(words):
    result = load("forest").predict([*words, "end"], "en")
    assert [word["text"] for word in result["words"]] == [*words, "end"]
    for word in result["words"]:
        assert result.text[word["start"] : word["end"]] == word["text"]
        assert (word["trt_ms"] is None) == (not word["text"].strip(" \n\u200b"))


@pytest.mark.parametrize(
    "text", [b"Dogs", 7, None, {"a": "b"}, {"a"}, ["a", None], [["a"]], pd.DataFrame({"a": ["b"]})]
)
def test_what_is_neither_a_text_nor_words_is_refused(forest, text):
    with pytest.raises(TypeError, match="must be a str"):
        forest.predict(text)


def test_a_prediction_is_a_plain_dictionary_that_tabulates_itself(forest):
    result = forest.predict("Dogs bark.")
    assert list(json.loads(json.dumps(result))) == ["language", "tier", "model", "readers", "words"]
    for twin in (copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert (twin, twin._repr_html_()) == (result, result._repr_html_())
    frame = result.to_frame()
    assert frame.drop(columns=["tier", "model", "readers"]).to_dict("records") == result["words"]
    assert set(frame.model) == {forest.version}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("column", ["text", "words"])
def test_a_list_in_a_cell_is_the_users_own_words(forest, frame, column):
    lists = [["We", "left", "New York", "a|b"], [], ["We left New York a|b"]]
    scored = score_frame(frame({column: lists}), "en", model=forest)
    rows = pl.from_pandas(scored) if frame is pd.DataFrame else scored
    assert rows["word"].to_list() == [*lists[0], None, *lists[2]]
    assert_same(numbers(rows[:4].to_dicts(), "pred_"), numbers(forest.predict(lists[0])["words"]))
    assert "empty" in rows["pred_note"][4]


def test_regions_may_be_lists_but_not_some_of_them(forest):
    frame = pd.DataFrame({"r1": [np.array(["We", "left"]), "We left"], "r2": [("New York",)] * 2})
    scored = score_frame(frame, "en", model=forest)
    assert list(scored.word_region[:3]) == ["r1", "r1", "r2"]
    assert "every region" in scored.pred_note.iloc[3]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frames_summary_tables_are_the_commands(frame, score, tmp_path):
    scored, tables = score_frame(frame(DESIGN), "en", "forest", insights=True)
    score(
        pd.DataFrame(DESIGN).to_csv(index=False), "--language", "en", "--insights", tmp_path / "s"
    )
    assert (len(scored), {*map(type, tables.values())}) == (16, {frame})
    assert set(tables) == {path.stem for path in (tmp_path / "s").iterdir()}
    for name, table in tables.items():
        ours = table.to_csv(index=False) if frame is pd.DataFrame else table.write_csv()
        written = (tmp_path / f"s/{name}.csv").read_text("utf-8-sig")
        of_a_file = ("Encoding,", "Separator,", "Header,") if name == "reading" else ()
        assert ours.replace(',""', ",").splitlines() == [
            it for it in written.splitlines() if not it.startswith(of_a_file)
        ]


@given(st.lists(st.text(st.characters())), st.integers(0, 1))
def test_any_result_is_stored_whole(words, compression):
    result = Result("en", {"text": [*words, "\ud800"], "a": [0.1, None], "n": [1]})
    assert Result.from_bytes(result.to_bytes(compression)) == result
