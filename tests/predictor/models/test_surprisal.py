"""Surprisal, against a plain computation in `transformers`."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM, AutoTokenizer

from predictor import InputError, ModelUnavailableError, load, predict
from predictor.models.backbone import DISTILGPT2
from predictor.models.causal.in_torch import named_language_model
from predictor.text.prepare import prepare_text
from tests.support.news import paragraph
from tests.support.texts import SENTENCES, WORDS, sentences

STORY = (
    "The committee approved the new budget after a long debate. Its chairwoman, Dr. Okafor, called "
    "it a well-earned victory, although 37 members had voted against it.\n\nNobody expected the "
    "xylophonists to object. They did, and the budget was debated again in 2019."
)


@torch.no_grad()
def plainly(folder, text, window=1024):
    """Each word's bits, with the whole text tokenised at once and the documented windows."""
    tokenizer = AutoTokenizer.from_pretrained(folder, tokenizer_class="PreTrainedTokenizerFast")
    model = AutoModelForCausalLM.from_pretrained(folder)
    encoding = tokenizer(text, return_offsets_mapping=True, add_special_tokens=False)
    ids, bits = encoding["input_ids"], []
    while len(bits) < len(ids):
        start = max(len(bits) - window // 4, 0)
        tokens = torch.tensor([model.config.bos_token_id, *ids[start : start + window - 1]])
        logs = model(tokens[None]).logits[0, :-1].log_softmax(1).gather(1, tokens[1:, None])
        bits += (-logs[len(bits) - start :, 0] / math.log(2)).tolist()
    ends = np.array([end for _, end in encoding["offset_mapping"]])
    spans = [(start - (text[start - 1] == " "), end) for start, end in prepare_text(text).spans]
    return np.array([np.sum(bits, where=(ends > start) & (ends <= end)) for start, end in spans])


def surprisal(answer):
    return np.array([word["surprisal"] for word in answer["words"]], float)


@pytest.mark.parametrize(("exact", "bits"), [(True, 0.01), (False, 0.1)])
def test_it_is_what_transformers_gives(backbone, exact, bits):
    apart = np.abs(surprisal(predict(STORY, exact=exact)) - plainly(DISTILGPT2.fetch(), STORY))
    assert (apart.max() if exact else apart.mean()) < bits


def test_a_long_text_moves_its_window_as_documented(backbone):
    """On strings of random words, which cost the int8 model far more than prose does."""
    text = " ".join([STORY, *sentences(100)])
    wanted = plainly(DISTILGPT2.fetch(), text)
    assert np.abs(surprisal(predict(text, "en", exact=True)) - wanted).max() < 0.01
    assert np.abs(surprisal(predict(text, "en")) - wanted).mean() < 0.1


def test_context_reaches_across_sentences(backbone):
    question = "Nobody had ever seen the stoat."
    alone, told = (
        predict(text, "en")["words"][-1] for text in (question, f"A stoat lived here. {question}")
    )
    assert told["surprisal"] < alone["surprisal"] - 5
    assert told["trt_ms"] < alone["trt_ms"]


def test_it_is_empty_where_no_language_model_reads(backbone):
    words = predict(f"{paragraph('de')}\n\n{paragraph('en')}")["words"]
    assert {(word["language"], word["surprisal"] is None) for word in words} == {
        ("de", True),
        ("en", False),
    }
    assert np.isnan(surprisal(predict(STORY, predictor="forest"))).all()


@pytest.mark.parametrize("code", ["en", "de", "ru"])
def test_a_named_model_gives_it_in_any_language_and_moves_no_time(tiny_language_model, code):
    folder, text = tiny_language_model.source, " ".join([SENTENCES[code]] * 4)
    named, usual = (predict(text, code, "forest", lm=lm) for lm in (folder, None))
    np.testing.assert_allclose(surprisal(named), plainly(folder, text, 64), atol=0.002)
    assert [word | {"surprisal": None} for word in named["words"]] == usual["words"]
    assert named["model"].startswith(f"{usual['model']}+language-model")


def test_the_command_takes_a_named_model(tiny_language_model, score):
    rows = score(f"text\n{SENTENCES['zh']}\n", "--lm", tiny_language_model.source)
    answer = load("forest", lm=tiny_language_model.source).predict(SENTENCES["zh"])
    assert [float(row["word_surprisal"]) for row in rows] == list(surprisal(answer))
    assert surprisal(answer).min() > 5


def test_a_special_token_in_a_text_is_text(tiny_language_model):
    answer = predict("the <|endoftext|> dog", "en", "forest", lm=tiny_language_model.source)
    assert surprisal(answer)[1] > 50  # One token has about 8 bits in this model.


def test_what_is_no_causal_model_is_refused(tiny_backbone, tmp_path):
    with pytest.raises(ModelUnavailableError, match="could not be loaded"):
        load("forest", lm=tmp_path)
    with pytest.raises(InputError, match="not a causal language model"):
        load("forest", lm=tiny_backbone.source)


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([*WORDS, "dog. The", "old.\n\nA", "é" * 90]), min_size=1, max_size=120
    ),
    st.data(),
)
def test_any_sentences_of_a_text_get_the_numbers_that_they_have_in_the_whole(
    tiny_language_model, words, data
):
    model = named_language_model(tiny_language_model.source)
    text = prepare_text(" ".join(words), "en").sentences
    some = [s for s in text if data.draw(st.booleans())] or text[-1:]
    rows = [s.words_before + n for s in some for n in range(len(s))]
    whole, part = model.begin(text)(), model.begin(some)()
    for name in ("surprisal", "first_surprisal", "entropy"):
        np.testing.assert_allclose(getattr(part, name), getattr(whole, name)[rows], atol=1e-3)
