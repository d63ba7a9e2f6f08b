"""Reports with a row for each reader and word."""

import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import predictor
from predictor.tables.assembly import assemble
from predictor.tables.columns.number_format import NumberFormat, decimal_marks
from predictor.training.corpora import load_dataset
from tests.support.sheets import SHEETS, alone, frame, said, times
from tests.support.texts import sentences

TEXTS = [*sentences(3), "The 51-year-old man left the well-known shop early."]


def report(readers=4):
    draw = random.Random(0)
    return pd.DataFrame(
        [
            (f"p{reader}", trial, item, number, word, draw.randint(150, 600))
            for reader in range(readers)
            for trial, item in enumerate(draw.sample(range(len(TEXTS)), len(TEXTS)))
            for number, word in enumerate(TEXTS[item].split(), 1)
        ],
        columns=["subject", "TRIAL_INDEX", "item", "IA_ID", "IA_LABEL", "IA_DWELL_TIME"],
    )


def cleaned(rows):
    """The rows without a quarter of each reader's, which another reader has."""
    return rows[(rows.IA_ID + rows.subject.str[1].astype(int)) % 4 > 0]


def score(rows):
    return predictor.score_frame(rows, "en", "forest", insights=True)


@pytest.mark.parametrize("without", [[], ["item"]])
def test_cleaned_rows_change_no_prediction(without):
    kept = cleaned(whole := report()).drop(columns=without).sample(frac=1, random_state=0)
    rows, tables = score(kept)
    assert rows.pred_trt_ms.equals(score(whole)[0].pred_trt_ms[kept.index])
    assert (len(tables["texts"]), rows.pred_note.count()) == (len(TEXTS), 0)


def test_aggregate_puts_the_texts_together_too(command, write):
    kept = cleaned(report()).drop(columns="item")
    table = frame(command("aggregate", write(kept.to_csv(index=False)), "--language", "en")[1])
    assert sorted(table.groupby("text_id").word.agg(" ".join)) == sorted(TEXTS)
    assert set(table.n_readers) == {"3"}
    table = frame(command("aggregate", SHEETS / "readers-lack-rows.csv", "--language", "en")[1])
    assert list(table.n_readers) == ["1", "3", "3"]


@pytest.mark.parametrize("position", [1, 4])
def test_words_that_no_reader_has_are_said_to_be_missing(command, write, position):
    kept = report().query("not (item == 0 and IA_ID == @position)")
    rows, tables = score(kept)
    assert set(rows["item"][rows.pred_note.notna()]) == {0}
    assert "still missing from 4" in said(tables, "Texts")
    errors = command("aggregate", write(kept.to_csv(index=False)), "--language", "en")[2]
    assert "words seem to be missing" in errors


def test_a_column_with_the_sentence_fills_them_in():
    whole = report(1)
    kept = cleaned(whole.assign(sentence=[TEXTS[item] for item in whole["item"]]))
    assert score(kept)[0].pred_trt_ms.equals(score(whole)[0].pred_trt_ms[kept.index])


@pytest.mark.parametrize("lost", [[], [2], [3], [2, 3], [2, 3, 4]])
def test_a_word_broken_at_a_hyphen_shifts_nothing(lost):
    words = "The 51-year- old man left the well-known shop early.".split()
    extra = [("p9", 0, 3, n, word, 200) for n, word in enumerate(words, 1) if n not in lost]
    rows, tables = score(pd.concat([whole := report(), pd.DataFrame(extra, columns=whole.columns)]))
    assert len(tables["texts"]) == len(TEXTS)
    assert list(rows.pred_trt_ms[-5:]) == alone(TEXTS[3])[-5:]
    assert rows.pred_note.count() == len({2, 3} - set(lost))


@given(
    texts=st.lists(
        st.lists(st.sampled_from("abc"), min_size=1, max_size=6), min_size=1, max_size=3
    ),
    data=st.data(),
    has_ids=st.booleans(),
)
def test_a_copy_keeps_its_words_and_gains_only_those_of_a_text_that_agrees(texts, data, has_ids):
    wholes = [tuple(((0, n), (word,)) for n, word in enumerate(text)) for text in texts]
    parts = [tuple(sorted(data.draw(st.sets(st.sampled_from(it), min_size=1)))) for it in wholes]
    copies = [(None, copy) for copy in (*wholes, *parts)]
    found = [set(it.whole) for it in assemble(copies, has_ids)]
    assert found[::-1] == [set(it.whole) for it in assemble(copies[::-1], has_ids)]
    for (_, copy), whole in zip(copies, found, strict=True):
        assert set(copy) <= whole
        assert any(whole <= set(it) for it in wholes)


def test_each_measure_is_compared_with_its_own_prediction():
    draw, rows = np.random.default_rng(0), report()
    count, skip = draw.integers(0, 3, len(rows)), draw.random(len(rows)) < 0.3
    rows = rows.assign(
        IA_DWELL_TIME=rows.IA_DWELL_TIME * (count > 0),
        IA_FIRST_RUN_DWELL_TIME=np.where(count, draw.integers(100, 300, len(rows)), "."),
        IA_FIXATION_COUNT=count,
        IA_SKIP=(skip | (count == 0)).astype(int),
        IA_REGRESSION_OUT=draw.integers(0, 2, len(rows)),
    )
    scored, tables = score(rows)
    first_pass = scored.IA_SKIP == 0
    observed = {
        "trt_ms": scored.IA_DWELL_TIME.where(count > 0),
        "gaze_ms": pd.to_numeric(scored.IA_FIRST_RUN_DWELL_TIME.where(first_pass)),
        "fixations": scored.IA_FIXATION_COUNT.where(count > 0),
        "first_pass_prob": first_pass.astype(float),
        "regress_prob": scored.IA_REGRESSION_OUT.where(first_pass),
        "fix_prob": (scored.IA_FIXATION_COUNT > 0).astype(float),
    }
    fit = tables["fit"].query("predictor == 'model'").set_index("measure")
    assert list(fit.index) == list(observed)
    for name, values in observed.items():
        pairs = pd.DataFrame({"observed": values, "predicted": scored[f"pred_{name}"]})
        means = pairs.groupby([scored["item"], scored.IA_ID]).mean()
        assert fit.r[name] == pytest.approx(means.corr().iloc[0, 1], abs=0.001)
        residuals = scored["residual_ms" if name == "trt_ms" else f"residual_{name}"]
        assert list(residuals) == pytest.approx(
            list(values - pairs.predicted), abs=0.06, nan_ok=True
        )


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["250", "12,345", "310"], [250, 12345, 310]),
        (["250", "1,850.5", "1.850,5"], [250, 1850.5, 1850.5]),
        (["245.333", "310", "200"], [245.333, 310, 200]),
        (["0,31", "1,234", "0,5"], [310, 1234, 500]),
        (["950", "1.234", "810"], [950, 1234, 810]),
    ],
)
def test_times_are_read_alike_by_score_and_aggregate(scored, command, write, cells, values):
    rows = zip(("Dogs", "bark", "loudly."), cells, strict=True)
    table = "reader;text_id;word_id;word;trt\n" + "".join(
        f"a;1;{n};{word};{cell}\n" for n, (word, cell) in enumerate(rows)
    )
    rows, _ = scored(table)
    assert np.add(times(rows), times(rows, "residual_ms")) == pytest.approx(values, abs=0.1)
    averaged = frame(command("aggregate", write(table), "--language", "en")[1])
    assert times(averaged, "TRTAvg") == pytest.approx(values)


def test_times_in_no_usual_unit_are_not_compared_until_it_is_named(scored, command, write):
    table = "reader,text_id,word_id,word,trt\na,1,1,Dogs,5.5\na,1,2,bark.,5.9\n"
    rows, tables = scored(table)
    assert ("residual_ms" in rows, "'trt'" in said(tables, "Not compared")) == (False, True)
    assert "residual_ms" in scored(table, "--units", "s")[0]
    assert "Settle it with --units" in command("aggregate", write(table), "--language", "en")[2]


def test_training_refuses_seconds_and_areas(command, write, tmp_path):
    table = "corpus,language,text_id,pos,word,split,TRTAvg\nc,en,1,1,Dogs,train,0.31\n"
    assert "in seconds" in command("train", "--data", write(table), "--out", tmp_path / "m")[2]
    errors = command("aggregate", SHEETS / "multi-word-areas.csv", "--language", "en")[2]
    assert "hold several words" in errors


@given(st.lists(st.integers(400, 10**6), min_size=1, max_size=5), st.sampled_from([".,", ",."]))
def test_times_written_with_thousands_and_a_decimal_are_read_back(tenths, marks):
    local = str.maketrans(",.", marks)
    cells = [f"{it / 10:,.1f}".translate(local) for it in tenths]
    cells += [f"{it // 10:,}".translate(local) for it in tenths]
    read = NumberFormat(decimal_marks(cells), 1).read
    assert list(map(read, cells)) == [*(it / 10 for it in tenths), *(it // 10 for it in tenths)]


def test_texts_that_are_numbered_in_different_ways_lack_nothing():
    rows = report(1)
    assert score(rows.assign(IA_ID=rows.IA_ID + 2 * rows["item"] - 1))[0].pred_note.count() == 0


def test_a_training_tables_grouped_time_is_not_a_few_ms(write):
    rows = 'c,en,1,1,Dogs,train,250\nc,en,1,2,bark.,train,"12,345"\n'
    dataset = load_dataset(write("corpus,language,text_id,pos,word,split,TRTAvg\n" + rows))
    assert list(dataset.words.trt_ms) == [250, 12345]
