import pandas as pd
import pytest
from scipy import stats

import predictor
from tests.support.needs import ROOT
from tests.support.sheets import flags

SAMPLE = ROOT / "static/sample-2x2.csv"
MEANT = ["--intended", "factor_a=length,frequency", "--intended", "factor_b=frequency"]


def messages(tables):
    return "\n".join(tables["checks"].message)


def test_intended_differences_leave_the_one_confound(scored, each_predictor):
    assert len(flags(scored(SAMPLE)[1])) == 16
    _, tables = scored(SAMPLE, *MEANT, "--predictor", each_predictor)
    assert flags(tables) == {("8", "3"): "length"}
    assert ("Could not check surprisal" in messages(tables)) == (each_predictor == "forest")


def test_an_intention_may_hold_in_one_region(scored):
    _, tables = scored(SAMPLE, "--intended", "factor_a=length@2,frequency@3")
    assert {how for (_, region), how in flags(tables).items() if region == "2"} == {"frequency"}


def test_an_intention_does_not_excuse_the_region_before_the_critical_one(scored):
    _, tables = scored(SAMPLE, *MEANT, "--critical-region", "3")
    assert {region for _, region in flags(tables)} == {"2", "3"}


def test_a_factor_that_does_not_change_what_it_should_is_flagged(scored):
    _, tables = scored(SAMPLE, "--intended", "factor_b=position")
    assert "'factor_b' is meant to change position, but on average it does not" in messages(tables)


def test_an_intention_that_names_nothing_is_refused(refusal):
    assert "no factor 'verb'" in refusal(SAMPLE.read_bytes(), "--intended", "verb=length")
    assert "Use any of: length" in refusal(SAMPLE.read_bytes(), "--intended", "factor_a=size")


@pytest.mark.parametrize("paired", [True, False])
def test_the_interval_over_items_is_the_t_tests(paired):
    design = pd.read_csv(SAMPLE, encoding="utf-8-sig").query("factor_b == 'rare noun'")
    letters = design.sentence.str.split("|").str[1].str.strip().str.len().to_numpy()
    design = design.drop(columns="factor_b" if paired else ["factor_b", "item"])
    _, tables = predictor.score_frame(design, predictor="forest", insights=True)
    row = tables["balance"].query("region == '2' and property == 'length'").iloc[0]
    long, short = letters[1::2], letters[::2]
    test = stats.ttest_rel(long, short) if paired else stats.ttest_ind(long, short, equal_var=False)
    assert [row.low, row.high] == pytest.approx(test.confidence_interval(), abs=0.01)
    assert row.verdict == "confound"


def test_a_word_that_one_context_gives_away_is_flagged_for_surprisal(scored, backbone):
    table = (
        "item,condition,sentence,target\n"
        "1,a,He is the president of the United States today.,States\n"
        "1,b,He is the president of the police States today.,States\n"
    )
    assert flags(scored(table, "--predictor", "adapter")[1])["1", "critical"] == "surprisal"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("2,a,We | fed | a dog.,\n", "only one condition"),
        ("2,a,We | fed | a dog.,\n2,b,We fed | a cat.,\n", "different numbers of regions"),
        ("2,a,We | fed | a dog.,\n2,b,We | fed | a dog.,\n", "the same text"),
        ("2,a,We | fed | a dog.,\n2,b,,\n", "could not be scored"),
    ],
)
def test_an_item_that_is_not_checked_is_named(scored, rows, reason):
    _, tables = scored("item,cond,text\n1,a,I | saw | a dog.\n1,b,I | saw | a cat.\n" + rows)
    assert "no confounds found in 1 item" in messages(tables)
    assert any("('2')" in it and reason in it for it in tables["checks"].message)


@pytest.mark.parametrize(
    ("target", "note"), [("cow", "not in this text"), ("the", "more than once")]
)
def test_a_target_that_marks_nothing_is_named(scored, target, note):
    table = "item,cond,text,target\n" + "".join(
        f"{item},{cond},The man saw the {noun}.,{target if (item, cond) == (2, 'b') else noun}\n"
        for item in (1, 2)
        for cond, noun in (("a", "dog"), ("b", "cat"))
    )
    rows, tables = scored(table)
    assert note in rows.pred_note.iloc[-1]
    assert "Could not check 1 item ('2')" in messages(tables)


def test_a_table_without_conditions_says_so(scored):
    assert "no column was found that names a condition" in messages(scored("text\nDogs bark.\n")[1])
