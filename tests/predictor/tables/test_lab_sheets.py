"""Sheets as labs keep them give the right answer, or ask."""

import io

import openpyxl
import pandas as pd
import pytest
from pyarrow import parquet

import predictor
from tests.support.needs import ROOT
from tests.support.sheets import CHECKS, SHEETS, alone, flags, frame, said, times

SAMPLE = pd.read_csv(ROOT / "static/sample-2x2.csv", encoding="utf-8-sig")
NOUNS = SAMPLE[SAMPLE.factor_a == "short verb"].drop(columns="factor_a")
PLAIN = NOUNS.assign(sentence=NOUNS.sentence.str.replace(" | ", " "))
TARGETS = PLAIN.sentence.str.split().str[4]
NOUN_FLAGS = ["frequency"] * 7 + ["length and frequency"]
NO_FRAMES = ("padded", "german", "list-", "table-", "libre")


def csv(table, **options):
    return table.to_csv(index=False, **options)


def book(rows, *merged):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    for cells in merged:
        made.active.merge_cells(cells)
    made.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("name", CHECKS)
def test_through_the_command(scored, name):
    CHECKS[name](*scored(SHEETS / name))


@pytest.mark.parametrize(
    "name", [n for n in CHECKS if n[-3:] == "csv" and not n.startswith(NO_FRAMES)]
)
def test_through_python(name):
    rows, tables = predictor.score_frame(
        pd.read_csv(SHEETS / name), predictor="forest", insights=True
    )
    CHECKS[name](frame(csv(rows)), {name: frame(csv(it)) for name, it in tables.items()})


def test_a_table_of_which_nothing_is_scored_fails(refusal):
    assert "looks like Japanese" in refusal((SHEETS / "japanese.csv").read_bytes())
    with pytest.raises(predictor.InputError, match="looks like Japanese"):
        predictor.score_frame(pd.read_csv(SHEETS / "japanese.csv"), predictor="forest")


def test_a_text_that_is_clearly_in_another_language_keeps_it(scored):
    rows, tables = scored(csv(PLAIN) + "9,,Die Kinder lesen heute im Garten ein Buch.\n")
    assert set(zip(rows["item"] == "9", rows.pred_language, strict=True)) == {(0, "en"), (1, "de")}
    assert said(tables, "Scored as") == "English, German"


def test_readers_that_one_language_lacks_cost_only_its_rows(scored):
    rows, _ = scored("text\nThe dog barked at us.\nDie Kinder lesen ein Buch.\n", "--readers", "l2")
    assert [bool(time) for time in rows.pred_trt_ms] == [True] * 5 + [False]


def test_the_command_and_its_files_say_how_the_table_was_read(command, tmp_path):
    for ending in ("xlsx", "parquet"):
        out = tmp_path / f"out.{ending}"
        errors = command("score", SHEETS / "libreoffice.ods", "--predictor", "forest", "-o", out)[2]
    assert "Sheet: 'Items'; not read: 'Notes' [--sheet]" in errors
    assert "Skipped: lines 1 to 2, above the table: 'Experiment 1' [--header-row]" in errors
    assert "By item, 2 flags in 2 of 2 items" in errors
    about = dict(openpyxl.load_workbook(tmp_path / "out.xlsx")["How it was read"].values)
    assert about["Sheet"].startswith("'Items'")
    assert b"'Items'" in parquet.read_schema(out).metadata[b"reading"]


def test_every_row_is_counted(scored):
    _, tables = scored("item,text\n1,Dogs bark.\n\n,\nitem,text\n2,\n3,Cats purr.\n")
    assert said(tables, "Rows") == "3; passed over: 2 empty rows and 1 repeated header"
    assert said(tables, "Not scored").startswith("1 row")


@pytest.mark.parametrize(
    ("contents", "option", "answer", "words"),
    [
        ("apple\npear\n", "--header-row", "0", ["apple", "pear"]),
        (
            "text\nA/big/dog\nA/big/cat\n",
            "--region-mark",
            "/",
            ["A", "big", "dog", "A", "big", "cat"],
        ),
        (
            "a,b\nDogs bark.,It is raining.\nCats purr.,We left.\n",
            "--text-column",
            "a",
            ["Dogs", "bark.", "Cats", "purr."],
        ),
        ("text,target\nDogs | bark.,2\n", "--target-position-column", "target", ["Dogs", "bark."]),
    ],
)
def test_two_readings_are_a_question_that_its_option_settles(
    score, refusal, contents, option, answer, words
):
    assert f"Settle it with {option}" in refusal(contents)
    assert [row["word"] for row in score(contents, option, answer)] == words


def test_python_names_its_own_options():
    table = pd.DataFrame({"text": ["A/big/dog", "A/big/cat"]})
    with pytest.raises(predictor.InputError, match="Settle it with `region_mark`"):
        predictor.score_frame(table, predictor="forest")
    assert len(predictor.score_frame(table, predictor="forest", region_mark="/")) == 6
    with pytest.raises(TypeError, match="sheet"):
        predictor.score_frame(table, sheet="A")


def test_a_column_of_sentences_in_the_wrong_role_is_named(refusal):
    message = refusal(csv(PLAIN), "--sentence-column", "sentence")
    assert "'sentence' holds sentences, but has the role Sentence number" in message


WIDE = NOUNS.pivot(index="item", columns="factor_b", values="sentence").reset_index()
REGIONS = NOUNS.sentence.str.split(" | ", regex=False, expand=True)
REGIONS.columns = ["Subject", "Verb", "Critical", "Spillover", "Wrap-up"]
FRAMES = [text.replace(word, "___") for text, word in zip(PLAIN.sentence, TARGETS, strict=True)]
FILLERS = pd.DataFrame({"item": [1, 2, 3], "sentence": ["It rained.", "We left.", "So it goes."]})
BY_WORD = PLAIN.assign(word=PLAIN.sentence.str.split()).explode("word").drop(columns="sentence")
BY_WORD = BY_WORD.assign(n=BY_WORD.groupby(level=0).cumcount() + 1)
WRITINGS = {
    "a column for each condition": WIDE,
    "a column for each region": NOUNS.drop(columns="sentence").join(REGIONS),
    "stars": NOUNS.assign(sentence=NOUNS.sentence.str.replace("|", "*")),
    "framed by bars": NOUNS.assign(sentence="|" + NOUNS.sentence + "|"),
    "underscores": NOUNS.assign(
        sentence=NOUNS.sentence.str.replace(" ", "_").str.replace("_|_", " ")
    ),
    "no marks": PLAIN,
    "a target word": PLAIN.assign(CW=TARGETS.str.upper()),
    "a target's number": PLAIN.assign(position=5),
    "frames": PLAIN.assign(sentence=FRAMES, target=TARGETS),
    "a row for each word": BY_WORD.assign(is_target=(BY_WORD.n == 5).astype(int)),
    "other names": NOUNS.set_axis(["Itm", "Freq", "Material"], axis=1).assign(
        list=[1, 2, 2, 1] * 4
    ),
    "by condition": NOUNS.sort_values("factor_b").set_axis(["Number", "Version", "Reiz"], axis=1),
    "items named once": NOUNS.assign(item=NOUNS["item"].astype(str).where(NOUNS.index % 4 == 0)),
    "fillers by name": pd.concat([NOUNS, FILLERS.assign(factor_b="Filler")]),
    "fillers by content": pd.concat([NOUNS, FILLERS.assign(factor_b="F")]),
    "fillers by column": pd.concat(
        [NOUNS.assign(kind="exp"), FILLERS.assign(factor_b="x", kind="filler")]
    ),
}


@pytest.mark.parametrize("name", WRITINGS)
def test_one_design_however_it_is_written(scored, name):
    rows, tables = scored(csv(WRITINGS[name]))
    assert [differs for _, differs in sorted(flags(tables).items())] == NOUN_FLAGS
    assert set(tables["checks"].check) == {"by item", "over items", "surprisal"}
    wanted = sorted(time for text in PLAIN.sentence for time in alone(text))
    assert sorted(times(rows)[: len(wanted)]) == wanted


def test_a_level_that_is_named_once_continues(scored):
    first = SAMPLE.index % 2 == 0
    _, tables = scored(csv(SAMPLE.assign(factor_a=SAMPLE.factor_a.where(first))))
    assert tables["regions"].equals(scored(csv(SAMPLE))[1]["regions"])


def test_an_empty_cell_may_be_a_level(scored):
    adverbs = SAMPLE.assign(factor_b=SAMPLE.factor_b.where(SAMPLE.index % 2 == 0))
    assert scored(csv(adverbs))[1]["region-means"].condition.nunique() == 4


@pytest.mark.parametrize(
    "table",
    [
        NOUNS.assign(factor_b=["no distractor", "distractor"] * 8),
        NOUNS.assign(factor_b=["filler, gap", "filler, no gap"] * 8),
        NOUNS.drop(columns="factor_b").assign(filler=[0, 1] * 8),
        NOUNS.drop(columns="factor_b").assign(GP=[0, 1] * 8),
        NOUNS.rename(columns={"item": "sentence_id"}).assign(experiment="A"),
        NOUNS.set_axis(["No", "Kind", "Material"], axis=1).assign(
            Kind=["target", "set"] * 8, Study="exp"
        ),
    ],
)
def test_a_name_that_suggests_something_else(scored, table):
    rows, tables = scored(csv(table))
    assert [differs for _, differs in sorted(flags(tables).items())] == NOUN_FLAGS
    assert (len(rows), said(tables, "Fillers"), said(tables, "Observed")) == (176, "", "")


@pytest.mark.parametrize(
    "table",
    [
        "experiment,sentence_id,word\nA,1,Dogs\nA,1,bark.\nA,2,Dogs\nA,2,bark.\n",
        "experiment,sentence_id,word\nA,1,Dogs\nA,1,bark.\nB,1,Dogs\nB,1,bark.\n",
        "Satzfolge,word\n7,Dogs\n7,bark.\n9,Dogs\n9,bark.\n",
    ],
)
def test_separate_stimuli_are_not_joined(scored, table):
    assert times(scored(table)[0]) == alone("Dogs bark.") * 2


def test_an_item_that_is_named_on_its_first_word_only(scored):
    rows, _ = scored("item,word\n1,The\n,dog\n,barked.\n2,The\n,dog\n,barked.\n")
    assert times(rows) == alone("The dog barked.") * 2


def test_workbook_cells(scored):
    rows, _ = scored(book([["item", "text"], [1, "Dogs_x000D_\nbark.", "a remark"], [2, "=A1"]]))
    assert list(rows.word) == ["Dogs", "bark.", ""]
    assert rows.iloc[0, 2] == "a remark"
    assert "formula" in rows.pred_note[2]


def test_a_sentence_merged_across_regions_is_read_once(scored):
    rows = [["item", "r1", "r2"], [1, "Dogs", "bark."], [2, "Cats purr."]]
    assert list(scored(book(rows, "B3:C3"))[0].word) == ["Dogs", "bark.", "Cats", "purr.", ""]


def test_a_sheet_that_would_not_fit_in_memory_is_refused(refusal):
    made = openpyxl.Workbook()
    made.active["A1"], made.active["XFD1000000"] = "text", "stray"
    made.save(data := io.BytesIO())
    assert "reaches column XFD and row 1,000,000" in refusal(data.getvalue())
