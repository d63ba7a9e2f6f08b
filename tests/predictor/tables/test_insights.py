import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support.texts import sentences

DESIGN = """subject,item,condition,text
1,1,a,We saw | the horse | today.
1,1,b,We saw | the stoat | today.
1,2,a,They fed | a dog | at noon.
1,2,b,They fed | a wolfhound | at noon.
1,3,a,She sold | the table | to us.
1,3,b,She sold | the table | to us.
2,1,a,We saw | the horse | today.
"""


@pytest.fixture
def insights(score, tmp_path):
    def tables(contents):
        rows = pd.DataFrame(score(contents, "--language", "en", "--insights", tmp_path / "out"))
        return rows, {path.stem: pd.read_csv(path) for path in (tmp_path / "out").iterdir()}

    return tables


def test_region_means_and_intervals_are_over_items(insights):
    rows, tables = insights(DESIGN)
    assert len(tables["regions"]) == 3 * 2 * 3
    chosen = rows.query("subject == '1' and condition == 'a' and word_region == '2'")
    items = chosen.pred_expected_ms.astype(float).groupby(chosen.item).sum()
    mean = tables["region-means"].set_index(["condition", "region"]).loc["a", 2]
    interval = stats.t.interval(0.95, 2, items.mean(), stats.sem(items))
    assert list(mean) == pytest.approx([3, items.mean(), *interval], abs=0.1)


def test_only_the_confounded_regions_are_flagged(insights):
    flags = insights(DESIGN)[1]["confounds"].sort_values("item")
    assert flags[["item", "region", "differs_in"]].to_numpy().tolist() == [
        [1, 2, "frequency"],
        [2, 2, "length and frequency"],
    ]


def test_the_slowest_words_are_the_slowest(insights):
    rows, tables = insights("text\n" + "\n".join(sentences(30)))
    slowest = sorted(rows.pred_trt_ms.astype(float), reverse=True)[:100]
    assert list(tables["slowest-words"].trt_ms) == slowest
    totals = rows.pred_expected_ms.astype(float).groupby(rows.text).sum()
    assert list(tables["texts"].opening) == list(totals.sort_values(ascending=False).index)


def test_readers_are_averaged_and_skips_left_out_before_comparing(insights):
    words = " ".join(sentences(4)).split()
    means = 200 + 20 * np.array([len(word) for word in words]) + 9 * (np.arange(40) % 7)
    lines = [
        f"{reader},{word},{0 if shift is None else mean + shift}"
        for reader, shift in enumerate([-50, 50, None])
        for word, mean in zip(words, means, strict=True)
    ]
    rows, tables = insights("reader,word,TRT\n" + "\n".join(lines))
    predicted, letters = (rows[name][:40].astype(float) for name in ("pred_trt_ms", "word_length"))
    model, length = tables["fit"].to_dict("records")
    assert model["compared"] == 40
    assert model["r"] == pytest.approx(np.corrcoef(predicted, means)[0, 1], abs=1e-3)
    assert model["mae_ms"] == pytest.approx(np.abs(predicted - means).mean(), abs=0.1)
    line = np.polyval(np.polyfit(letters, means, 1), letters)
    assert length["fitted_mae_ms"] == pytest.approx(np.abs(line - means).mean(), abs=0.1)


def test_the_other_times_say_what_a_mark_means(score):
    rows = score("word;TRT\nDogs;210,5\nbark;1.300\nloudly.;1,300\n", "--language", "en")
    assert float(rows[1]["residual_ms"]) + float(rows[1]["pred_trt_ms"]) == pytest.approx(1300)
    assert (rows[2]["residual_ms"], "not clearly a time" in rows[2]["pred_note"]) == ("", True)
