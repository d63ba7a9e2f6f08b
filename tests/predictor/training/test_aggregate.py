import io

import pandas as pd
import pytest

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
        ("d;1;1;NA;200 ms;300", "line 7: first is '200 ms'"),
    ],
)
def test_a_bad_report_names_the_line(command, write, row, message):
    assert message in command("aggregate", write(REPORT + row), "--language", "de", *COLUMNS)[2]


def test_the_per_reader_export_gives_copcos_rows(command, corpora):
    options = (
        "--language da --corpus CopCo --split test --text speechId,paragraphId --position wordId "
        "--ffd word_first_fix_dur --trt word_total_fix_dur"
    )
    out = command("aggregate", corpora / "per-reader/copco-speech-1125.csv", *options.split())[1]
    ours, theirs = (
        pd.read_csv(source, dtype=str, keep_default_na=False)
        for source in (io.StringIO(out), corpora / "reading-times/copco.csv")
    )
    pd.testing.assert_frame_equal(ours, theirs[theirs.text_id.str.startswith("1125-")])
