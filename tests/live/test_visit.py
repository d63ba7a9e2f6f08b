"""A first visit: the example, typing, measures, the summary, reasons and the replay."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from predictor import Options, predict
from predictor.models.card import model_card
from tests.support.pages import coloured, paste, total_heat
from tests.support.texts import sentences
from webapp.examples import EXAMPLES

TEXT = "The old lighthouse keeper grew extraordinarily good potatoes in a box."


def test_the_first_page_is_coloured_and_light(site, page):
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(site.url, wait_until="networkidle")
    wanted = [total_heat(word) for word in predict(EXAMPLES["en"])["words"]]
    assert [heat for _, heat in coloured(page)] == pytest.approx(wanted, abs=0.001)
    expect(page.locator(".lead [data-for]:visible")).to_contain_text("The warmer a word")
    assert all(response.request.method == "GET" for response in responses)
    assert sum(len(gzip.compress(response.body())) for response in responses) < 150_000
    assert "default-src 'self'" in responses[0].headers["content-security-policy"]


def test_each_measured_language_has_an_example_with_its_tier_and_error(site, page):
    page.goto(site.url)
    trained = model_card(Options())["trained"]
    for row in trained:
        language = row["language"]
        page.get_by_role("link", name=language.name).click()
        expect(page.locator("#about")).to_contain_text(f"{language.name} (detected): {row['tier']}")
        error = f"{row['figures']['trt_mae_ms']:.0f} ms" if row["figures"] else "not been measured"
        expect(page.locator("#about")).to_contain_text(error)
        assert len(coloured(page)) > 20
    assert set(EXAMPLES) == {row["language"].code for row in trained}


def test_the_heatmap_follows_typing_and_a_late_answer_is_dropped(site, page):
    held = []
    page.route("**/pastes", lambda route: route.continue_() if held else held.append(route))
    page.goto(site.url)
    with page.expect_request("**/pastes"):
        page.fill("#text", "Dogs")
    page.locator("#text").press_sequentially(" bark loudly.")
    assert [word for word, _ in coloured(page)] == ["Dogs", "bark", "loudly."]
    held[0].fulfill(response=held[0].fetch())
    page.wait_for_timeout(300)
    assert page.text_content("#heatmap") == "Dogs bark loudly."
    assert page.url == f"{site.url}/"


def test_a_paste_that_was_typed_over_is_gone(site, page):
    page.goto(site.url)
    with page.expect_response("**/pastes") as first:
        paste(page, "A secret draft.")
    url = first.value.json()["url"]
    coloured(page)
    assert [site.http.get(path).status_code for path in (url, f"{url}/updates")] == [404, 200]
    paste(page, "Something else.")
    coloured(page)
    assert site.http.get(f"{url}/updates").status_code == 404


def test_switching_measure_needs_no_request(site, page):
    page.goto(site.url, wait_until="networkidle")
    requests, words = [], predict(EXAMPLES["en"])["words"]
    page.on("request", lambda request: requests.append(request.url))
    seen = [coloured(page)]
    for name in ("First fixation", "Spread", "Skipped"):
        page.get_by_role("radio", name=name).check()
        expect(page.get_by_role("img", name=name)).to_be_visible()
        assert coloured(page) not in seen
        seen.append(coloured(page))
    skipped = [1 - word["fix_prob"] for word in words]
    assert [heat for _, heat in seen[-1]] == pytest.approx(skipped, abs=0.001)
    assert not requests


def test_the_summary_and_the_table_give_the_numbers(site, page):
    words = predict(TEXT)["words"]
    expected_ms = sum(word["expected_ms"] for word in words)
    page.goto(site.url)
    paste(page, TEXT)
    coloured(page)
    figures = page.locator(".figures dd").all_text_contents()
    assert figures[:3] == [f"{expected_ms / 1000:.1f} s", f"{660_000 / expected_ms:.0f}", "11"]
    slowest = max(words, key=lambda word: word["trt_ms"])["text"]
    page.locator("[data-word]").first.click()
    expect(page.locator("#card strong")).to_have_text(slowest)
    page.keyboard.press("Escape")
    page.get_by_text("The numbers, as a table").click()
    first_cells = page.locator("#numbers tbody td:nth-child(2)")
    expect(first_cells).to_have_text([f"{word['trt_ms']:g}" for word in words])


def test_selecting_a_word_shows_why_the_forest_gives_it_its_time(site, page):
    page.goto(site.url)
    paste(page, TEXT)
    coloured(page)
    page.locator("#heatmap").get_by_text("extraordinarily").click()
    groups = page.locator("#card .reasons dt")
    expect(groups).to_have_count(6)
    assert set(groups.all_text_contents()[:2]) & {"Length", "Rarity"}
    own, average = map(int, re.findall(r"\d+", page.text_content("#card .reasons p")))
    parts = page.locator("#card .reasons dd").all_text_contents()
    added = sum(int(part.replace("−", "-").removesuffix(" ms")) for part in parts)
    assert own == pytest.approx(predict(TEXT, None, "forest")["words"][5]["trt_ms"], abs=0.6)
    assert average + added == pytest.approx(own, abs=4)


def test_the_replay_keeps_the_predicted_pace_and_skips(site, page):
    fixated = [word for word in predict(TEXT)["words"] if word["fix_prob"] >= 0.5]
    assert 4 < len(fixated) < 11
    page.clock.install(time=0)
    page.goto(site.url)
    paste(page, TEXT)
    coloured(page)
    page.clock.pause_at(3600)
    page.get_by_role("button", name="Replay").click()
    expect(page.locator("#replay")).to_contain_text("not a scanpath")
    marker = page.locator(".gazed")
    page.clock.run_for(int(fixated[0]["trt_ms"]) - 5)
    assert marker.text_content() == fixated[0]["text"]
    page.select_option("#speed", "0.5")
    page.clock.run_for(10 + int(1.9 * fixated[1]["trt_ms"]))
    assert marker.text_content() == fixated[1]["text"]
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5000)
    for word in fixated[1:]:
        assert marker.text_content() == word["text"]
        page.get_by_role("button", name="Step").click()
    expect(page.locator("#pace")).to_have_text("The end.")


def test_with_reduced_motion_the_replay_waits_to_be_asked(site, new_page):
    page = new_page(reduced_motion="reduce")
    page.goto(site.url)
    page.get_by_role("button", name="Replay").click()
    expect(page.locator("#play")).to_have_text("Play")
    expect(page.locator(".gazed")).to_have_count(1)


def test_a_long_paste_is_whole_across_its_blocks(site, page):
    text = "\n".join(sentences(150)) + " " + "x7/" * 3000 + " " + " ".join(sentences(150))
    page.goto(site.url)
    paste(page, text)
    assert [word for word, _ in coloured(page)] == text.split()
    assert page.text_content("#heatmap") == text
    assert page.locator(".block").count() > 3


def test_presenting_goes_from_plain_text_to_the_replay_by_clicker(site, page):
    page.goto(site.url)
    word = page.locator(".word").nth(4)
    size = word.bounding_box()["height"]
    page.get_by_role("button", name="Present").click()
    assert word.bounding_box()["height"] > 1.3 * size
    expect(word).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.keyboard.press("PageDown")
    expect(word).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#card strong")).to_have_text("extraordinarily")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(page.locator(".gazed")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator("#text")).to_be_visible()
