import pytest
from playwright.sync_api import expect

from predictor import predict
from tests.support.pages import coloured, paste, total_heat
from webapp.classroom.lessons import LESSONS

FIRST, SECOND = "We saw a big dog today.", "We saw a <i>gargantuan dog today."


@pytest.mark.parametrize("scripts", [True, False])
def test_an_edit_is_lined_up_with_its_difference(site, new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto(f"{site.url}/compare")
    page.fill("#text1", FIRST)
    page.fill("#text2", SECOND)
    if not scripts:
        page.get_by_role("button", name="Compare").click()
    before, after = (predict(text)["words"] for text in (FIRST, SECOND))
    times = [round(words[3]["trt_ms"]) for words in (before, after)]
    expect(page.locator("#changes td")).to_contain_text(
        ["big", "<i>gargantuan", *map(str, times), f"+{times[1] - times[0]}"]
    )
    expect(page.locator(".marked")).to_have_text(["big", "<i>gargantuan"])
    whole = sum(w["expected_ms"] for w in after) - sum(w["expected_ms"] for w in before)
    expect(page.locator("#difference")).to_contain_text(f"{whole:.0f} ms more")


def test_a_paste_is_taken_along_and_scored_by_both_predictors(site, page):
    page.goto(site.url)
    paste(page, FIRST)
    coloured(page)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#text2")).to_have_value(FIRST)
    page.get_by_role("button", name="Adapter against forest").click()
    expect(page.locator("caption")).to_contain_text("Where the predictions differ most")
    both = [word for name in ("adapter", "forest") for word in predict(FIRST, None, name)["words"]]
    found = [heat for _, heat in coloured(page, "#comparison")]
    assert found == pytest.approx([total_heat(word) for word in both], abs=0.001)
    page.fill("#text2", "")
    expect(page.get_by_role("alert")).to_contain_text("empty")


def test_a_lesson_asks_first_and_stays_live(site, page):
    page.goto(f"{site.url}/classroom")
    page.get_by_role("link", name="Frequency").click()
    expect(page.locator("#takeaway")).to_be_hidden()
    page.get_by_text("Show the prediction").click()
    expect(page.locator("#takeaway")).to_contain_text("the rare word takes longer")
    page.fill("#text2", "The children saw a zebra near the river.")
    expect(page.locator(".marked")).to_have_text(["horse", "zebra"])


def test_a_clicker_takes_a_class_through_every_lesson(site, page):
    page.goto(f"{site.url}/lessons/length")
    page.get_by_role("button", name="Present").click()
    for lesson in LESSONS.values():
        expect(page.locator("h1")).to_have_text(lesson.question)
        expect(page.locator("body")).to_contain_class("presenting uncoloured")
        expect(page.locator("body")).to_have_attribute("data-measure", lesson.measure)
        page.keyboard.press("PageDown")
        expect(page.locator(".legend:visible")).to_have_count(1)
        expect(page.locator("#takeaway")).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.locator("#takeaway")).to_be_visible()
        page.keyboard.press("PageDown")
