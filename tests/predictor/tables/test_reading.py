import csv
import io
import os
import sys
import zipfile

import openpyxl
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictor import InputError
from predictor.tables import Choices
from predictor.tables.files.reading import open_table

CLEAN = 'item,text\n007,"El niño dijo: sí, señor."\n2,Mañana comerá en la estación.\n'
HEADER = ["item", "text"]
ROWS = [["007", "El niño dijo: sí, señor."], ["2", "Mañana comerá en la estación."]]


def read(path, **options):
    with open_table(path, Choices(**options)) as table:
        return [table.header, *(row for _, row in table.rows())]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_encodings(write, encoding):
    assert read(write(CLEAN, encoding=encoding)) == [HEADER, *ROWS]
    assert read(write("word\nTür\n", encoding=encoding)) == [["word"], ["Tür"]]


def test_two_likely_code_pages_are_a_question(write, refusal):
    assert "'niño' or 'nińo'. Settle it with --encoding" in refusal("word\nniño\n".encode("cp1252"))
    assert read(write("word\nniño\n", encoding="cp1252"), encoding="latin-1") == [
        ["word"],
        ["niño"],
    ]


@pytest.mark.parametrize("good", ["Der Bäcker aß.\n", "Дети читали книгу.\n" * 30])
def test_one_bad_byte_does_not_change_the_encoding(refusal, good):
    line = 2 + good.count("\n")
    assert f"line {line}: the text is not utf-8" in refusal(f"text\n{good}".encode() + b"it\x92s\n")


def test_an_accent_that_comes_late(write):
    late = "item,text\n" + "1,plain\n" * 50_000 + CLEAN.partition("\n")[2]
    assert read(write(late, encoding="cp1252"))[-2:] == ROWS


@pytest.mark.parametrize(
    "contents",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        "Experiment 1, list A, final\n\n" + CLEAN,
        CLEAN.replace("\n2,", "\nitem,text\n2,"),
        *(s.join(HEADER) + "".join("\n" + s.join(row) for row in ROWS) for s in ";\t|"),
        "sep=;\nitem;text" + "".join("\n" + ";".join(row) for row in ROWS),
        workbook(Notes=[["Read me"]], Items=[["A title"], [], HEADER, ROWS[0], [2.0, ROWS[1][1]]]),
    ],
)
def test_files_as_people_save_them(write, contents):
    assert read(write(contents)) == [HEADER, *ROWS]


@pytest.mark.parametrize(
    ("contents", "table"),
    [
        ("item;text\n1;Ja, gut.\n", [HEADER, ["1", "Ja, gut."]]),
        ("text\nJa, gut; danke.\n", [["text"], ["Ja, gut; danke."]]),
        ("word\nNone\nNA\nnull\n", [["word"], ["None"], ["NA"], ["null"]]),
        ('word\n"Go\nnow"\n', [["word"], ['"Go'], ['now"']]),
        ('n\tword\n1\t"Go\n2\tnow"\n', [["n", "word"], ["1", '"Go'], ["2", 'now"']]),
        ('n\ttext\n1\t"Go\nnow"\n', [["n", "text"], ["1", "Go\nnow"]]),
        ("Nr;Reiz\n1;a, b\n2;text\n", [["Nr", "Reiz"], ["1", "a, b"], ["2", "text"]]),
    ],
)
def test_cells_stay_as_typed(write, contents, table):
    assert read(write(contents)) == table


@pytest.mark.parametrize(
    ("contents", "texts"),
    [
        (
            "One text, with a\nhard break.\n\n\nAnother.\n",
            ["One text, with a\nhard break.", "Another."],
        ),
        ("Dogs bark\n\nPassage\n\nCats\tpurr\n", ["Dogs bark", "Passage", "Cats\tpurr"]),
        ("Dogs bark.\nCats purr!\n", ["Dogs bark.", "Cats purr!"]),
        ("text\nDogs bark\nCats purr\n", ["Dogs bark", "Cats purr"]),
        ("Dogs bark\nCats purr\n", ["Dogs bark", "Cats purr"]),
        ("Pets\nDogs bark.\nCats purr.\n", ["Pets\nDogs bark.\nCats purr."]),
        ("Dogs bark at\nthe moon.\n", ["Dogs bark at\nthe moon."]),
        ("Dogs bark,\nCats purr,\nWe sleep.\n", ["Dogs bark,\nCats purr,\nWe sleep."]),
        ("# Chapter 1 Dogs\n\nThey bark.\n", ["# Chapter 1 Dogs", "They bark."]),
    ],
)
def test_plain_text(write, contents, texts):
    assert read(write(contents, "notes.txt")) == [["text"], *([text] for text in texts)]


def test_a_pipe_may_bring_prose(write):
    with write("Dogs bark at\nthe moon.\n").open("rb") as pipe:
        assert read(pipe) == [["text"], ["Dogs bark at\nthe moon."]]


@given(
    titles=st.lists(st.sampled_from(["Study 2", "", "Author,J", "List A,,final"]), max_size=3),
    has_header=st.booleans(),
    rows=st.integers(2, 6),
    sep=st.sampled_from(",;\t"),
)
def test_the_header_is_found_without_any_known_name(
    tmp_path_factory, titles, has_header, rows, sep
):
    body = [
        [str(n // 2), "ab"[n % 2], "x", "y", f"We saw, she said, {n} dogs."] for n in range(rows)
    ]
    header = (
        ["Lfd", "Art", "P", "Q", "Reiz"] if has_header else [f"column_{n}" for n in range(1, 6)]
    )
    path = tmp_path_factory.getbasetemp() / "titled.csv"
    with path.open("w", newline="") as file:
        above = [title.split(",") for title in titles]
        csv.writer(file, delimiter=sep).writerows([*above, *[header] * has_header, *body])
    assert read(path) == [header, *body]


CELL = st.text(st.sampled_from("ab ñ,;\"\n|'=我"), min_size=1, max_size=12).filter(str.strip)


@given(
    rows=st.lists(st.lists(CELL, min_size=2, max_size=2), max_size=6), sep=st.sampled_from(",;\t")
)
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, rows, sep):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=sep).writerows([HEADER, *rows])
    assert read(path) == [HEADER, *rows]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "is empty"),
        ("item,text\n", "no rows"),
        ("a,b\n1,2\n", "Its columns are: 'a', 'b'"),
        ("word,Word\na,b\n", "could each be the word column"),
        ('item,text\n1,"Two\nlines"\n2,Yes, no.\n', "line 4: there are more cells"),
        ('item,text\n1,Fine.\n2,"Open\n3,Next.\n', "line 3: a quotation mark"),
        ("item,text\n1," + "a" * 1_000_001, "line 2: a text is over the limit"),
        (("text\n" + "niño\n" * 300).encode() + b"ni\xf1o\n", "line 302: the text is not"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text"),
        (workbook(A=[HEADER, ROWS[0]])[:-200], "cannot be read as an XLSX"),
        (workbook(A=[HEADER, ROWS[0]], B=[HEADER, ROWS[1]]), "Name the sheet"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_names_the_cause(refusal, contents, message):
    assert message in refusal(contents)


def test_a_sheet_can_be_named(write):
    path = write(workbook(A=[HEADER, ROWS[0]], B=[HEADER, ROWS[1]]))
    assert read(path, sheet="b") == [HEADER, ROWS[1]]


def test_limits(refusal):
    assert "limit of 1 MB" in refusal("text\n" + "Dogs bark.\n" * 100_000, "--max-mb", 1)
    assert "line 4: the table is over the limit of 5 words" in refusal(
        "text\n" + "Dogs bark.\n" * 3, "--max-words", 5
    )
    assert "limit of 5 words" in refusal("text\na||||||b\n", "--max-words", 5)
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 6_000_000)
    assert "unpacks to more than 5 MB" in refusal(bomb.getvalue(), "--max-mb", 1)


def test_a_sheet_costs_what_its_filled_cells_do(write):
    book = openpyxl.Workbook()
    for row, (word, note) in enumerate([("word", "note"), ("Dogs", "a"), ("bark.", None)], 1):
        for column, value in {"B": word, "BXX": note, "XFD": None}.items():
            book.active[f"{column}{100 * row}"] = value
            book.active[f"{column}{100 * row}"].number_format = "@"
    book.save(data := io.BytesIO())
    with open_table(write(data.getvalue())) as table:
        assert table.header == ["", "word", "note"]
        assert list(table.rows()) == [(200, ["", "Dogs", "a"]), (300, ["", "bark.", ""])]


def test_a_bad_row_leaves_no_file_open(write):
    path = write(CLEAN.replace("estación.", "estación.,stray"))
    before = psutil.Process().open_files()
    with pytest.raises(InputError, match="line 3") as still_held:
        read(path)
    assert (psutil.Process().open_files(), bool(still_held)) == (before, True)


@pytest.mark.parametrize("contents", [CLEAN.encode(), workbook(A=[HEADER, *ROWS])], ids=len)
def test_a_dash_reads_standard_input_itself(command, monkeypatch, contents):
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(contents)
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        status, out, _ = command("score", "-", "--predictor", "forest")
    assert (status, out.count("\n")) == (0, 11)


@pytest.mark.parametrize(
    "text", ["好0" + "，a，好" * 150, "好，" * 302, "a―好―" * 151, "的我" * 151], ids=range(4)
)
def test_the_word_limit_counts_what_would_be_scored(score, refusal, text):
    words = len(score(f"text\n{text}\n", "--language", "zh"))
    assert words > 300
    assert f"limit of {words - 1}" in refusal(f"text\n{text}\n", "--max-words", words - 1)
    assert len(score(f"text\n{text}\n", "--language", "zh", "--max-words", words)) == words


def test_a_row_that_is_chinese_by_its_neighbour_is_counted_so(refusal):
    table = "item,region,text\n1,1,我们今天读书\n1,2," + "a，" * 300
    assert "limit of 200" in refusal(table, "--max-words", 200)
