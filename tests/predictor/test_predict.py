import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from predictor import LANGUAGES, InputError, load, predict
from predictor.text.prepare import prepare_text
from tests.support.texts import SENTENCES, assert_same, numbers, scores, sentences


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_gets_possible_milliseconds(code, each_predictor):
    result = predict(SENTENCES[code], code, each_predictor)
    assert (result["language"], result["tier"]) == (code, load(each_predictor).tiers[code])
    assert result["model"].startswith(each_predictor)
    for word in result["words"]:
        assert SENTENCES[code][word["start"] : word["end"]] == word["text"]
        assert word["ipa"]
        assert 130 < word["ffd_ms"] <= word["trt_ms"] < 1000
        assert 0 < word["fix_prob"] < 1
        assert word["expected_ms"] == pytest.approx(word["trt_ms"] * word["fix_prob"], abs=0.2)
        for measure in ("ffd", "trt"):
            assert word[f"{measure}_low_ms"] < word[f"{measure}_ms"] < word[f"{measure}_high_ms"]
            assert 20 < word[f"{measure}_sd_ms"] < word[f"{measure}_ms"]
        assert 130 < word["gaze_ms"] <= word["go_past_ms"] < 1500
        for measure in ("gaze", "go_past"):
            assert word[f"{measure}_low_ms"] < word[f"{measure}_ms"] < word[f"{measure}_high_ms"]
        assert 0 < word["first_pass_prob"] <= word["fix_prob"]
        assert 0 < word["regress_prob"] < 0.7
        assert 1 <= word["fixations"] < 5


@pytest.mark.parametrize(
    ("plain", "variant"),
    [
        ("El niño comió aquí.", unicodedata.normalize("NFD", "El niño comió aquí.")),
        ("아이들은 책을 읽는다.", unicodedata.normalize("NFD", "아이들은 책을 읽는다.")),
        ("The first office is open.", "The ﬁrst oﬃce is open."),
        ('She said "it\'s well-known".', "She said “it’s well‑known”."),
        ("The black cat sat down.", "\ufeffThe bl\u200back \u200e c\u00adat\u00a0sat\x00 down."),
        ("The black cat sat down.", "The black \N{CYRILLIC SMALL LETTER ES}at sat down."),
        ("The black cat sat down.", "The black\ncat \r\nsat down."),
        ("It was incomprehensible to us.", "It was incompre-\nhensible to us."),
        ("It was incomprehensible to us.", "It was incompre\u00ad\nhensible to us."),
        ("The black cat sat down.", "The \x1b[1;31mblack\x1b[0m cat sat down."),
        ("We took a two-week trip.", "We took a two-\r\nweek trip."),
        ("我们今天在人民公园读书。", "我们今\n天在\N{KANGXI RADICAL MAN}民公园读\u200b书。"),
    ],
)
def test_what_looks_the_same_scores_the_same(plain, variant, each_predictor):
    expected, found = (predict(text, None, each_predictor)["words"] for text in (plain, variant))
    np.testing.assert_array_equal(numbers(found), numbers(expected))


@pytest.mark.parametrize("special", ["<s>", "</s>", "<pad>", "<mask>", "▁", "\ufffd", "\U000f0000"])
def test_no_score_moves_to_a_neighbour(special, each_predictor):
    text = f"We saw {special} a incomprehensibilities of it."
    words = predict(text, "en", each_predictor)["words"]
    assert [word["text"] for word in words] == text.split()
    assert max(words, key=lambda word: word["trt_ms"])["text"] == "incomprehensibilities"


def test_nothing_is_cut_from_long_runs(each_predictor):
    assert len(predict("cat " * 600, None, each_predictor)["words"]) == 600
    url = "https://example.com/" + "x7/" * 1660
    words = predict(f"Please see {url} for more.", None, each_predictor)["words"]
    assert [word["text"] for word in words] == ["Please", "see", url, "for", "more."]
    assert words[1]["trt_ms"] < words[2]["trt_ms"] < 5000


def test_digits_and_foreign_script_are_scored_without_a_transcription(each_predictor):
    words = predict("Er zog 1990 nach Москва und blieb dort.", None, each_predictor)["words"]
    assert [word["text"] for word in words if word["ipa"] is None] == ["1990", "Москва"]
    assert (numbers(words) > 0).all()


def test_numbers_do_not_depend_on_the_batch(each_predictor):
    model = load(each_predictor)
    texts = [" ".join(sentences(20)), "Dogs bark.", SENTENCES["zh"], SENTENCES["de"]]
    parts = [sentence for text in texts for sentence in prepare_text(text).sentences]
    assert_same(scores(model, parts), np.vstack([scores(model, [part]) for part in parts]))


def test_languages_scored_at_once_do_not_mix(backbone):
    """In a new process, so that no word is cached and the transcribers really run together."""
    texts = [SENTENCES[code] for code in ("en", "de", "da", "el", "he", "nb")]
    program = (
        "import predictor, concurrent.futures as f\n"
        f"for r in f.ThreadPoolExecutor(6).map(predictor.predict, {texts!a}): print(ascii(r))"
    )
    together = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert together.splitlines() == [ascii(predict(text)) for text in texts]


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b"])
def test_an_empty_text_is_refused(text):
    with pytest.raises(InputError, match="empty"):
        predict(text, "en", "forest")


def test_an_unknown_predictor_is_refused():
    with pytest.raises(InputError, match="Use adapter or forest"):
        predict("Dogs bark.", predictor="../forest")


def test_the_library_stands_alone_and_the_forest_needs_no_torch():
    program = (
        "import sys, predictor; predictor.predict('Dogs bark.', predictor='forest');"
        "print(*{'django', 'celery', 'webapp', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
