"""Texts as people paste them, through the page, the API and `score`."""

import csv
import io
import unicodedata
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from predictor import predict
from tests.support.news import paragraph
from tests.support.pages import coloured, downloaded, paste
from tests.support.texts import SENTENCES

FIELDS = ("text", "language", "trt_ms", "zipf", "ipa")
MIXED = f"{paragraph('en')}\n\n• {SENTENCES['he']}\n\n{SENTENCES['de']}[12]\n{SENTENCES['en']}"


def from_rows(rows):
    names = ("word", "pred_language", "pred_trt_ms", "word_zipf", "word_ipa")
    cells = ([row[name] for name in names] for row in rows)
    return [[a, b, float(c), float(d), e or None] for a, b, c, d, e in cells]


@pytest.fixture
def words(site, page, score):
    """A text's words, which every interface must give alike."""
    page.goto(site.url)

    def scored(text, language=""):
        found = site.predict(text, language=language).json()["words"]
        wanted = [[word[name] for name in FIELDS] for word in found]
        page.select_option("[name=language]", language)
        paste(page, text)
        assert [word for word, _ in coloured(page)] == [word["text"] for word in found]
        assert page.text_content("#heatmap") == text
        table = downloaded(page, "CSV").decode("utf-8-sig")
        assert from_rows(csv.DictReader(io.StringIO(table, newline=""))) == wanted
        cell = text.replace('"', '""')
        rows = score(f'language,text\n{language},"{cell}"\n', "--predictor", "adapter")
        assert from_rows(rows) == wanted
        return found

    return scored


def column(words, name):
    return [word[name] for word in words]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("他們在圖書館學習歷史與經濟發展。", "他们在图书馆学习历史与经济发展。"),
        ("Она́ чита́ет кни́гу.", "Она читает книгу."),
        ("הַיֶּלֶד הָלַךְ", "הילד הלך"),
        ("Il dit\xa0: «\xa0Viens-tu demain\xa0?\xa0»", "Il dit: «Viens-tu demain?»"),
        (
            "Cats sleep a lot.[12] They hunt at night.[3][4]",
            "Cats sleep a lot. They hunt at night.",
        ),
        ("Bring these:\n• a tent\n• a stove", "Bring these:\n\n1. a tent\n2. a stove"),
        ("Sleeping habits\nCats sleep a lot.", "Sleeping habits\n\nCats sleep a lot."),
        ("It was late--very late...and dark.", "It was late-- very late... and dark."),
    ],
)
def test_a_text_gets_the_numbers_of_its_plain_form(words, text, plain):
    found, wanted = words(text), predict(plain)["words"]
    assert min(column(found, "zipf")) > 3
    for name in ("zipf", "trt_ms"):
        assert column(found, name) == column(wanted, name)


def test_numbers_frequencies_and_sounds(words):
    assert column(words("1\xa0250\xa0000 ou 12\xa0%", "fr"), "length") == [9, 2, 2]
    assert min(column(words("나는 학교에서 친구를 만났습니다."), "zipf")) > 4.5
    assert column(words(unicodedata.normalize("NFD", "että"), "fi"), "ipa") == ["etːæ"]
    assert column(words("הַיֶּלֶד הָלַךְ"), "ipa") == ["hajeled", "halaχ"]


def test_each_paragraph_has_its_language_and_direction(words, page):
    found = words(MIXED)
    assert list(dict.fromkeys(column(found, "language"))) == ["en", "he", "de"]
    said = "English (detected): measured.", "scored as Hebrew (measured) or German (measured)"
    for part in said:
        expect(page.locator("#about")).to_contain_text(part)
    shown = page.eval_on_selector_all(
        "#heatmap .word", "all => all.map(w => [w.closest('[lang]').lang, w.matches(':dir(rtl)')])"
    )
    assert shown == [[code, code == "he"] for code in column(found, "language")]
    drawn = "".join(ElementTree.fromstring(downloaded(page, "SVG")).itertext())
    assert all(mark in drawn for mark in ("•", "[12]", "English, Hebrew, German"))

    german = column(found, "language").index("de") + 1
    page.locator("#heatmap .word").nth(german).click()
    by_forest = predict(MIXED, None, "forest")["words"][german]["trt_ms"]
    expect(page.locator("#card")).to_contain_text(f"Why the forest gives it {by_forest:.0f} ms")


def test_the_page_without_scripts_has_the_same_paragraphs(site):
    markup = site.http.post("/", data={"text": MIXED}).text
    assert markup.count('<div lang="he" dir="rtl">• <span') == 1
    assert "scored as Hebrew" in markup


@pytest.mark.parametrize(
    ("text", "language", "message"),
    [
        (SENTENCES["he"], "en", "It looks like Hebrew"),
        (SENTENCES["zh"], "en", "It looks like Chinese"),
        ("今日は図書館で本を読みます。", "", "This looks like Japanese"),
    ],
)
def test_a_refusal_names_the_likely_language(site, page, score, text, language, message):
    answer = site.predict(text, language=language)
    assert (answer.status_code, message in answer.json()["error"]) == (400, True)
    page.goto(site.url)
    page.select_option("[name=language]", language)
    paste(page, text)
    expect(page.locator("#problem")).to_contain_text(message)
    assert message in score(f"language,text\n{language},{text}\nen,Hi.\n")[0]["pred_note"]


def test_a_text_file_keeps_its_headings_and_lists(score):
    text = "Sleeping habits\nCats sleep a lot.[1]\n• at night\n• by day"
    wanted = column(predict(text, None, "forest")["words"], "trt_ms")
    assert [float(row["pred_trt_ms"]) for row in score(text, name="notes.txt")] == wanted
