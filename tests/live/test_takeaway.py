import csv
import struct
from datetime import datetime, timedelta
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from predictor import predict
from tests.support.pages import coloured, downloaded, paste
from tests.support.texts import SENTENCES, assert_same, numbers, sentences
from webapp.examples import EXAMPLES

SVG = "{http://www.w3.org/2000/svg}"


def picture(page, site, text):
    page.goto(site.url)
    paste(page, text)
    coloured(page)
    root = ElementTree.fromstring(downloaded(page, "SVG"))
    return [list(group) for group in root.findall(f"{SVG}g")]


def test_a_link_is_made_on_request_and_shows_its_expiry(site, page, new_page):
    text = "\n Dr. Li saw </textarea><img src=x onerror=alert(1)>\n\nat 9."
    page.goto(site.url)
    paste(page, text)
    own = coloured(page)
    page.get_by_role("button", name="Share link").click()
    tomorrow = datetime.now() + timedelta(hours=24)
    expect(page.locator("#link")).to_contain_text(f"until {tomorrow.day} {tomorrow:%B %Y}")
    link, friend = page.input_value("#link input"), new_page()
    for _ in range(2):  # While it may still be scored, and once it is done.
        friend.goto(link)
        assert coloured(friend) == own
        assert friend.text_content("#heatmap") == friend.input_value("#text") == text
    expect(friend.locator("#shared")).to_contain_text("until")
    friend.get_by_role("button", name="Delete now").click()
    friend.wait_for_url(f"{site.url}/")
    assert site.http.get(link).status_code == 404


def test_the_csv_has_each_word_and_runs_no_formula(site, page):
    text = "The niño typed =1+1 twice."
    page.goto(site.url)
    paste(page, text)
    coloured(page)
    rows = list(csv.DictReader(downloaded(page, "CSV").decode("utf-8-sig").splitlines()))
    assert [row["word"] for row in rows] == ["The", "niño", "typed", "'=1+1", "twice."]
    assert_same(numbers(rows, "pred_"), numbers(predict(text)["words"]))


@pytest.mark.parametrize("text", [EXAMPLES["hi"], EXAMPLES["zh"], SENTENCES["ar"], "We saw <b>&."])
def test_an_svg_holds_each_word_in_its_own_box_with_a_legend(site, page, text):
    boxes, letters, legend = picture(page, site, text)
    assert "".join(word.text for word in letters) == text.replace(" ", "")
    for box, word in zip(boxes, letters, strict=True):
        x, y, width, height = (float(box.get(name)) for name in ("x", "y", "width", "height"))
        assert x < float(word.get("x")) < x + width <= 1010
        assert y < float(word.get("y")) < y + height
    assert len({box.get("fill") for box in boxes}) > 2
    assert {"800+ ms", "Total time, predicted"} <= {part.text for part in legend}


def test_a_picture_runs_right_to_left_and_is_white_in_the_dark(site, new_page):
    page = new_page(color_scheme="dark")
    boxes, letters, _ = picture(page, site, "שלום iPhone עולם.")
    assert [(word.text, word.get("direction")) for word in letters] == [
        ("שלום", "rtl"),
        ("iPhone", "ltr"),
        ("עולם.", "rtl"),
    ]
    places = [float(word.get("x")) for word in letters]
    assert places == sorted(places, reverse=True)
    assert all(int(box.get("fill")[1:3], 16) > 220 for box in boxes)
    png = downloaded(page, "PNG")
    assert (png[1:4], struct.unpack(">I", png[16:20])) == (b"PNG", (2080,))


def test_too_long_a_text_for_a_picture_is_told_so(site, page):
    page.goto(site.url)
    paste(page, " ".join(sentences(201)))
    coloured(page)
    page.get_by_role("button", name="PNG").click()
    expect(page.get_by_role("alert")).to_contain_text("up to 2,000 words")


def test_print_keeps_the_text_and_legend_and_drops_the_controls(site, page):
    page.goto(site.url)
    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.get_by_role("button", name="Print").click()
    assert page.evaluate("window.printed")
    page.emulate_media(media="print")
    shown = [
        page.locator(part).first.is_visible() for part in (".word", ".legend", "#text", "#svg")
    ]
    assert shown == [True, True, False, False]


def test_the_form_works_without_scripts(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(site.url)
    expect(page.locator(".word")).to_have_count(len(EXAMPLES["en"].split()))
    page.get_by_role("link", name="Hebrew").click()
    expect(page.locator("#heatmap")).to_have_attribute("dir", "rtl")
    page.fill("#text", "We saw a\nphosphorescent <b>beacon.")
    page.get_by_role("radio", name="Skipped").check()
    page.get_by_role("button", name="Predict").click()
    words = predict("We saw a\nphosphorescent <b>beacon.")["words"]
    expect(page.locator(".word")).to_have_text([word["text"] for word in words])
    shades = [word.get_attribute("class") for word in page.locator(".word").all()]
    assert shades == [f"word heat{round(20 * (1 - word['fix_prob']))}" for word in words]
    assert page.locator("#numbers tbody tr").count() == 5
    assert b"phosphorescent,4," in downloaded(page, "CSV")
    page.get_by_role("button", name="Share link").click()
    expect(page.locator(".word")).to_have_count(5)
    page.fill("#text", "12 34")
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_role("alert")).to_contain_text("no letters")
    expect(page.locator("#text")).to_have_value("12 34")
