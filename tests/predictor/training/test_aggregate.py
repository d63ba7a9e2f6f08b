import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.texts import WORDS

REPORT = """Subject;Trial;Nr;Wort;First;Total
a;1;1;NA;200;300
a;1;2;=x;0;0
b;1;1;NA;100,5;100,5
b;1;2;=x;250;400
c;1;1;NA;.;.
"""
COLUMNS = "--reader subject --text trial --position nr --word wort --ffd first --trt total".split()


def test_readers_who_skipped_count_only_towards_the_probability(command, write):
    status, out, _ = command("aggregate", write(REPORT, "lab.csv"), "--language", "de", *COLUMNS)
    assert status == 0
    assert out.splitlines()[1:] == [
        "lab,de,1,1,NA,3,2,0.667,150.25,70.357,200.25,141.068,train",
        "lab,de,1,2,'=x,2,1,0.5,250.0,,400.0,,train",
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a;1;1;NA;200;300", "line 7: this reader already has a row"),
        ("d;1;1;Haus;200;300", "line 7: another reader has a different word"),
        ("d;1;1;NA;300;200", "line 7: the first fixation is longer"),
        ("d;1;1;NA;300;", "line 7: there is a first fixation but no total time"),
        ("d;1;1;NA;200 ms;300", "line 7: first is '200 ms'"),
    ],
)
def test_a_bad_report_names_the_line(command, write, row, message):
    assert message in command("aggregate", write(REPORT + row), "--language", "de", *COLUMNS)[2]


def averaged(command, path, *options):
    status, out, errors = command("aggregate", path, "--language", "en", *options)
    assert status == 0, errors
    return pd.read_csv(io.StringIO(out), keep_default_na=False, na_values=[""]), errors


DATA_VIEWER = """RECORDING_SESSION_LABEL TRIAL_INDEX IA_ID IA_LABEL \
IA_FIRST_FIXATION_DURATION IA_DWELL_TIME \
IA_FIRST_RUN_DWELL_TIME IA_REGRESSION_PATH_DURATION IA_FIXATION_COUNT IA_SKIP IA_REGRESSION_OUT
a 1 1 Dogs 200 500 300 300 3 0 0
a 1 2 bark. 100 100 100 300 1 0 1
a 2 1 Cats . 0 . . 0 1 .
b 1 1 Cats 150 150 150 150 1 0 0
b 2 1 Dogs 240 240 240 900 1 1 0
b 2 2 bark. 200 200 200 200 1 0 0
""".replace(" ", "\t")


def test_data_viewers_report_needs_no_names_and_its_trials_may_differ_in_order(command, write):
    table, errors = averaged(command, write(DATA_VIEWER, "report.txt"))
    assert "gaze = IA_FIRST_RUN_DWELL_TIME" in errors
    shown = "text_id word p_fixated TRTAvg p_first_pass GDAvg GPAvg p_regress_out n_fix".split()
    assert table[shown].to_numpy().tolist() == [
        [1, "Dogs", 1, 370, 0.5, 300, 300, 0, 2],  # Reader b came back to it after a skip.
        [1, "bark.", 1, 150, 1, 150, 250, 0.5, 1],
        [2, "Cats", 0.5, 150, 0.5, 150, 150, 0, 1],
    ]


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("trt", "n_fixated p_fixated TRTAvg TRTStd"),
        ("ffd", "n_fixated p_fixated FFDAvg FFDStd"),
        ("go_past", "GPAvg GPStd p_first_pass"),
        ("skip", "p_first_pass"),
    ],
)
def test_any_one_measure_is_enough(command, write, name, columns):
    table, _ = averaged(
        command, write(f"reader,text_id,word_id,word,{name}\na,1,1,Dogs,1\nb,1,1,Dogs,0\n")
    )
    assert list(table.columns[6:-1]) == columns.split()


def test_a_report_without_a_measure_is_told_the_options(command, write):
    report = write("reader,text_id,word_id,word,ms\na,1,1,Dogs,200\n")
    assert "with any of --ffd, --trt" in command("aggregate", report, "--language", "en")[2]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 7), st.integers(0, 2), st.sets(st.integers(0, 7), max_size=2))
def test_one_readers_broken_word_costs_only_that_word(command, write, broken, reader, lacking):
    words = [f"{word}-{number}" for number, word in enumerate(WORDS[:8])]
    rows = ["reader,text_id,word_id,word,trt"]
    for name in range(3):
        parts = [
            (part, 100 + n)
            for n, word in enumerate(words)
            for part in (
                word.replace("-", "- ").split() if (name, n) == (reader, broken) else [word]
            )
        ]
        rows += [f"{name},1,{n},{part},{ms}" for n, (part, ms) in enumerate(parts)]
    rows += [f"3,1,{n},{word},{100 + n}" for n, word in enumerate(words) if n not in lacking]
    table, errors = averaged(command, write("\n".join(rows)))
    assert (list(table.word), list(table.TRTAvg)) == (words, list(range(100, 108)))
    assert list(table.n_readers) == [4 - (n == broken) - (n in lacking) for n in range(8)]
    assert "2 row(s) are left out" in errors


def test_a_real_data_viewer_report(command, corpora):
    table, _ = averaged(command, corpora / "per-reader/onestop-data-viewer.csv")
    assert list(table.groupby("text_id").size()) == [106, 95, 106, 165, 141, 102]
    assert table.n_readers.value_counts().to_dict() == {3: 714, 2: 1}


def test_the_per_reader_export_gives_copcos_rows(command, corpora):
    options = (
        "--language da --corpus CopCo --split test --text speechId,paragraphId --position wordId "
        "--ffd word_first_fix_dur --trt word_total_fix_dur --fixations number_of_fixations"
    )
    out = command("aggregate", corpora / "per-reader/copco-speech-1125.csv", *options.split())[1]
    ours, theirs = (
        pd.read_csv(source, dtype=str, keep_default_na=False)
        for source in (io.StringIO(out), corpora / "corpora/copco.csv")
    )
    theirs = theirs[theirs.text_id.str.startswith("1125-") & (theirs.readers == "native")]
    pd.testing.assert_frame_equal(ours, theirs[ours.columns].reset_index(drop=True))
