import cProfile
import csv
import pstats
import random
from functools import partial
from pathlib import Path

import pytest

from predictor import Options, load, predict
from predictor.tables import table_scoring
from predictor.tables.columns.understanding import understand
from predictor.tables.corpus import Corpus
from predictor.tables.insights import Insights
from predictor.tables.output import Output
from predictor.tables.table import Table
from tests.support.texts import SENTENCES, assert_same, numbers, sentences

TEXT = "The old dog barked at the moon. Nobody in the house woke up."
WORDS = TEXT.split()


def expected(text=TEXT, language=None, predictor="forest"):
    return numbers(predict(text, language, predictor)["words"])


def test_a_row_per_text_gives_the_numbers_of_the_text_alone(score, each_predictor):
    table = f"item,text\n007,Dogs bark.\n2,{' '.join(sentences(20))}\n"
    rows = score(table, "--predictor", each_predictor)
    assert len(rows) == 202
    assert [(row["item"], row["word"]) for row in rows[:2]] == [("007", "Dogs"), ("007", "bark.")]
    assert_same(numbers(rows[:2], "pred_"), expected("Dogs bark.", None, each_predictor))
    assert rows[0]["pred_model"].startswith(each_predictor)


def test_word_ids_order_shuffled_rows_as_numbers(score):
    rows = [(text, n) for text in "ab" for n in range(len(WORDS))]
    random.Random(0).shuffle(rows)
    lines = "".join(f"{text},{n}.0,{WORDS[n]}\n" for text, n in rows)
    scored = score("Text ID,WORD_ID,Word\n" + lines)
    assert [row["Word"] for row in scored] == [WORDS[n] for _, n in rows]
    assert_same(numbers(scored, "pred_"), expected()[[n for _, n in rows]])


def test_word_ids_may_restart_in_each_sentence(score):
    lines = "".join(f"t,{n // 7},{n % 7},{word}\n" for n, word in enumerate(WORDS))
    assert_same(numbers(score("text_id,sentence_id,word_id,word\n" + lines), "pred_"), expected())


def test_two_rows_for_one_word_are_one_position(score):
    lines = "".join(f"en,RSC-1,{n}.0,{word}\n" * 2 for n, word in enumerate(WORDS))
    scored = score("language,sentence_id,word_id,word\n" + lines)
    assert_same(numbers(scored, "pred_"), expected().repeat(2, axis=0))


def test_an_interest_area_report_scores_each_text_once(score, monkeypatch):
    scored_texts = []
    prepare = table_scoring.prepare_words
    monkeypatch.setattr(
        table_scoring, "prepare_words", lambda *a: scored_texts.append(a) or prepare(*a)
    )
    lines = [
        f"p{reader}\t{reader % 3}\t{n}\t{word}\t{'.' if n == 1 else 300}\n"
        for reader in range(100)
        for n, word in enumerate([*WORDS, "."])
    ]
    header = "RECORDING_SESSION_LABEL\tTRIAL_INDEX\tIA_ID\tIA_LABEL\tIA_DWELL_TIME\n"
    rows = score(header + "".join(lines), name="report.xls", encoding="utf-16")
    assert (len(rows), len(scored_texts)) == (len(lines), 1)
    assert_same(numbers(rows[-14:-1], "pred_"), expected())
    assert rows[-1]["pred_trt_ms"] == rows[1]["residual_ms"] == ""
    assert float(rows[0]["residual_ms"]) == pytest.approx(300 - float(rows[0]["pred_trt_ms"]))


def test_a_row_per_word_keeps_the_users_chinese_words(score):
    rows = score("word\n我们今天\n读书\n")
    assert [(row["word_length"], row["pred_language"]) for row in rows] == [
        ("4", "zh"),
        ("2", "zh"),
    ]


def test_languages_mix(score):
    table = f"lang,text\n,{SENTENCES['de']}\nDutch,{SENTENCES['de']}\n,{SENTENCES['he']}\n"
    rows = score(table)
    assert list(dict.fromkeys(row["pred_language"] for row in rows)) == ["de", "nl", "he"]
    assert [row["word"] for row in rows[-8:]] == SENTENCES["he"].split()
    *rows, hebrew = score(table, "--language", "fi")
    assert {row["pred_language"] for row in rows} == {"fi", "nl"}
    assert "It looks like Hebrew" in hebrew["pred_note"]


@pytest.mark.parametrize(
    "table",
    [
        "item,text\n1,The old dog | | barked|at the moon.\n",
        "item,region1,region2,region3,region4\n1,The old dog,,barked,at the moon.\n",
        "item,region,text\n1,1,The old dog\n1,2,\n1,3,barked\n1,4,at the moon.\n",
    ],
)
def test_regions_are_read_as_one_text_and_an_empty_one_is_kept(score, table):
    rows = score(table)
    assert "".join(row["word_region"][-1] for row in rows) == "11123444"
    assert rows.pop(3)["pred_trt_ms"] == ""
    assert_same(numbers(rows, "pred_"), expected("The old dog barked at the moon."))


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("en,2,1,\nen,2,2,Cats\n", "no word"),
        ("ja,2,1,猫\n", "Japanese is not supported"),
        ("en,,1,Cats\n", "which text this row is in"),
        (",2,1,1990\n", "no letters"),
        ("en,2,first,Cats\n", "word_id cell is not a number"),
        ("en,2,1,Cats\nen,2,1,Dogs\n", "Two different words"),
    ],
)
def test_a_row_that_cannot_be_scored_is_kept_with_a_reason(score, rows, reason):
    good, bad, *_ = score("language,text_id,word_id,word\nen,1,1,Dogs\n" + rows)
    assert (bool(good["pred_trt_ms"]), good["pred_note"]) == (True, "")
    assert bad["pred_trt_ms"] == bad["pred_fix_prob"] == ""
    assert reason in bad["pred_note"]


def test_spellings_of_one_id_or_language_are_one_text(score):
    rows = score("language,item,word\nen,1,Dogs\nEnglish,1.0,bark.\n")
    assert_same(numbers(rows, "pred_"), expected("Dogs bark."))


def test_observed_times_are_read_as_people_write_them_or_flagged(score):
    cells = ["1300.5", "1300,5", "1,300.5", "1.300,5", "1\u00a0300,5", "1,300", "slow", "NA"]
    rows = score("word;TRT\n" + "".join(f"dog;{cell}\n" for cell in cells))
    observed = [float(row["residual_ms"]) + float(row["pred_trt_ms"]) for row in rows[:5]]
    assert observed == pytest.approx([1300.5] * 5)
    assert [(row["residual_ms"], bool(row["pred_note"])) for row in rows[5:]] == [
        ("", True),
        ("", True),
        ("", False),
    ]


def test_two_versions_of_a_region_are_not_run_together(score, refusal):
    table = "item,version,region,text\n1,a,1,Dogs\n1,a,2,bark.\n1,b,1,Cats\n1,b,2,bark.\n"
    assert_same(numbers(score(table)[2:], "pred_"), expected("Cats bark."))
    assert "item or condition" in refusal(table, "--ignore-column", "version")


def test_roles_can_be_chosen(score, refusal):
    table = "Nr;word;Reiz\n1;dog;Dogs bark.\n"
    assert [row["word_2"] for row in score(table, "--text-column", "reiz")] == ["Dogs", "bark."]
    assert "no column named 'Satz'" in refusal(table, "--text-column", "Satz")
    assert "not clear what to score" in refusal("sentence,stimulus\nDogs bark.,Cats purr.\n")


def test_a_long_cell_is_not_repeated_for_every_word(score):
    text = " ".join(sentences(50))
    assert [row["text"] for row in score(f"text\n{text}\n")] == [text] + [""] * 499


def test_the_input_is_never_overwritten_and_no_partial_file_is_left(command, write, tmp_path):
    path = write("text\nDogs bark.\n")
    assert "is the input" in command("score", path, "-o", path)[2]
    earlier = write("earlier", "out.csv")
    assert command("score", write('item,text\n1,"Open\n', "bad.csv"), "-o", earlier)[0] == 1
    assert earlier.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 3


def test_the_shared_tasks_file_is_read_as_it_is(score, corpora):
    source = corpora / "cmcl2022" / "dev.csv"
    given = list(csv.DictReader(source.read_text("utf-8").splitlines()))
    rows = score(source.read_bytes())
    assert [(row["word_id"], row["TRTAvg"]) for row in rows] == [
        (row["word_id"], row["TRTAvg"]) for row in given
    ]
    assert all(row["pred_trt_ms"] for row in rows)


def test_several_processes_give_the_same_rows(score):
    table = "text\n" + "\n".join(sentences(400) * 2)
    assert score(table, "--processes", "2") == score(table)


def test_a_full_disk_is_named(command, write):
    if not Path("/dev/full").exists():
        pytest.skip("There is no /dev/full.")
    table = write("text\nDogs bark.\n")
    status, _, errors = command("score", table, "--predictor", "forest", "-o", "/dev/full")
    assert (status, "No space left" in errors) == (1, True)


def test_a_small_file_with_a_huge_result_is_refused(refusal):
    wide = ",".join(["word", *(f"c{n}" for n in range(1999))]) + "\n" + "a\n" * 200
    wordy = "text,a,b,c\n" + ",".join(["a " * 500, *["x" * 2000] * 3]) + "\n"
    for table in (wide, wordy):
        assert "too large" in refusal(table, "--max-words", "600")


def test_regions_cost_calls_in_proportion_to_their_number():
    def calls(regions):
        table = Table("t", ["text"], lambda: iter([(1, ["|".join(["the dog"] * regions)])]))
        with cProfile.Profile() as profile:
            corpus = Corpus(table, understand(table), Options("en"))
            scored = table_scoring.score_corpus(
                partial(table_scoring.score_passages, model), corpus
            )
            insights = Insights(corpus)
            assert (
                len(list(Output(corpus, model.fields, "").rows(insights.watch(scored))))
                == 2 * regions
            )
            insights.tables()
        return pstats.Stats(profile).total_calls

    model = load("forest")
    calls(10)
    assert calls(2000) < 11 * calls(200)


def test_a_long_name_is_not_repeated_whole_for_every_word(score, refusal):
    first, second = ("é" * 5000 + end for end in "ab")
    rows = score(f"item,region,text\n1,{first},Dogs bark.\n1,{second},Cats purr.\n")
    assert [len(name) for name in {row["word_region"] for row in rows}] == [500, 500]
    assert rows[0]["region"] == first
    assert "column name of over 2,000" in refusal(f"text,{first}\nDogs bark.,a\n")
