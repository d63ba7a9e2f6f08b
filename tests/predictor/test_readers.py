"""Predictions for second-language and dyslexic readers."""

import numpy as np
import pandas as pd
import pytest

from predictor import InputError, load, predict, score_frame
from tests.support.news import paragraph
from tests.support.texts import SENTENCES

WHAT_EXISTS = "native for every language; l2 for Danish and English; dyslexic for Danish"


@pytest.mark.parametrize(
    ("code", "readers", "pace"), [("en", "l2", 1.24), ("da", "l2", 1.17), ("da", "dyslexic", 1.6)]
)
def test_a_group_is_slower_as_in_the_recordings_and_most_on_long_words(
    each_predictor, code, readers, pace
):
    theirs, natives = (
        predict(paragraph(code), code, each_predictor, readers=group).to_frame()
        for group in (readers, None)
    )
    theirs, natives = (it[it.ipa.notna()] for it in (theirs, natives))  # Without numbers.
    assert (theirs.readers[0], natives.readers[0]) == (readers, "native")
    assert theirs.trt_ms.mean() / natives.trt_ms.mean() == pytest.approx(pace, rel=0.12)
    assert np.corrcoef(theirs.trt_ms - natives.trt_ms, natives.length)[0, 1] > 0.3
    assert (theirs.trt_ms / natives.trt_ms).std() > 0.03  # It is more than one factor.


@pytest.mark.parametrize(
    ("text", "code", "readers"),
    [
        (SENTENCES["de"], None, "l2"),
        (SENTENCES["en"], "en", "dyslexic"),
        (f"{paragraph('en')}\n\n{SENTENCES['ru']}", None, "L2"),
    ],
)
def test_other_combinations_are_refused_with_what_exists(text, code, readers, refusal):
    model = load("forest")
    for call in (model.predict, lambda text, *rest, **more: model.explain(text, -1, *rest, **more)):
        with pytest.raises(InputError, match=WHAT_EXISTS):
            call(text, code, readers=readers)
    with pytest.raises(InputError, match=WHAT_EXISTS):
        score_frame(pd.DataFrame({"text": [text]}), code, "forest", readers=readers)
    assert WHAT_EXISTS in refusal(f'text\n"{text.replace(chr(34), "")}"\n', "--readers", readers)


def test_an_unknown_group_is_refused():
    with pytest.raises(InputError, match="Use one of: native, l2, dyslexic"):
        predict("Dogs bark.", predictor="forest", readers="children")


def test_every_way_in_gives_the_same_numbers_and_names_the_group(score):
    model, text = load("forest"), SENTENCES["en"]
    wanted = [word["gaze_ms"] for word in model.predict(text, readers="l2")["words"]]
    assert wanted != [word["gaze_ms"] for word in model.predict(text)["words"]]
    frame = score_frame(pd.DataFrame({"text": [text]}), model=model, readers="l2")
    rows = score(f"text\n{text}\n", "--readers", "l2")
    assert list(frame.pred_gaze_ms) == [float(row["pred_gaze_ms"]) for row in rows] == wanted
    assert {*frame.pred_readers, *(row["pred_readers"] for row in rows)} == {"l2"}
    (answer,) = model.predict_many([text], readers="l2")
    assert model.explain(text, 1, readers="l2")["trt_ms"] == answer["words"][1]["trt_ms"]
