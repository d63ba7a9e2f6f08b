import json
import math

import pytest
from playwright.sync_api import expect

from predictor import predict
from tests.support.pages import coloured, paste, total_heat
from tests.support.texts import sentences
from webapp.examples import EXAMPLES

LONG = " ".join(sentences(300))

LUMINANCE = """colour => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const linear = (v) => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}"""


def assert_coloured_as_predicted(page, text):
    found, words = coloured(page), predict(text)["words"]
    assert [word for word, _ in found] == [word["text"] for word in words]
    heats = [total_heat(word) for word in words]
    assert [heat for _, heat in found] == pytest.approx(heats, abs=0.002)
    assert page.text_content("#heatmap") == text


@pytest.mark.parametrize(("code", "direction"), [("en", "ltr"), ("zh", "ltr"), ("he", "rtl")])
def test_chunks_arrive_over_the_socket_and_colour_the_right_words(site, page, code, direction):
    text = "😀 " + "\n".join([EXAMPLES[code]] * 80)
    frames = []
    page.on("websocket", lambda s: s.on("framereceived", lambda f: frames.append(json.loads(f))))
    page.goto(site.url)
    page.evaluate(
        """() => { window.seen = new Set(); new MutationObserver(() =>
            seen.add(document.querySelectorAll(".word").length)
        ).observe(document.getElementById("heatmap"), {childList: true, subtree: true}) }"""
    )
    with page.expect_response("**/pastes") as created:
        paste(page, text)
    assert_coloured_as_predicted(page, text)
    updates = [created.value.json()["update"] or {"chunks": []}, *frames]
    chunks = [chunk["number"] for frame in updates for chunk in frame["chunks"]]
    assert chunks == list(range(1, len(chunks) + 1))
    assert any(frame["chunks"] and frame["state"] == "running" for frame in frames)
    assert page.evaluate("seen.size") >= 3
    expect(page.locator("#heatmap")).to_have_attribute("dir", direction)
    expect(page.locator("#about")).to_contain_text("adapter predictor")


@pytest.mark.parametrize(
    "text",
    ["\n Dr. Li left ..\n\n\tWhy  ??\n", "We saw <img src=x onerror=alert(1)> </script> =1+1"],
)
def test_the_page_shows_exactly_what_was_typed_even_after_a_reload(site, page, text):
    page.goto(site.url)
    paste(page, text)
    assert_coloured_as_predicted(page, text)
    page.reload()
    assert_coloured_as_predicted(page, text)
    expect(page.locator("[name=text]")).to_have_value(text)


def test_hebrew_runs_from_the_right(site, page):
    page.goto(site.url)
    paste(page, "שלום iPhone עולם.")
    assert [word for word, _ in coloured(page)] == ["שלום", "iPhone", "עולם."]
    places = [word.bounding_box()["x"] for word in page.locator(".word").all()]
    assert places == sorted(places, reverse=True)


def test_a_reload_in_mid_stream_loses_nothing(site, page):
    page.goto(site.url)
    paste(page, LONG)
    page.locator(".word").first.wait_for()
    page.reload()
    assert_coloured_as_predicted(page, LONG)


def test_a_socket_that_is_cut_after_each_chunk_loses_and_doubles_nothing(site, page):
    urls = []

    def cut(socket):
        urls.append(socket.url)
        passed = []

        def forward(message):
            update = json.loads(message)
            if update["chunks"] and not passed:
                passed.append(True)
                last = update["last"] and len(update["chunks"]) == 1
                socket.send(json.dumps(update | {"chunks": update["chunks"][:1], "last": last}))
                socket.close()
            elif not passed:
                socket.send(message)

        socket.connect_to_server().on_message(forward)

    page.route_web_socket("**/socket?*", cut)
    page.goto(site.url)
    paste(page, LONG)
    assert_coloured_as_predicted(page, LONG)
    resumed = [int(url.rpartition("=")[2]) for url in urls[:4]]
    assert resumed == list(range(resumed[0], resumed[0] + 4))


@pytest.mark.parametrize("proxy", [lambda socket: socket.close(), lambda socket: None])
def test_blocked_sockets_fall_back_to_polling(site, page, proxy):
    page.route_web_socket("**/socket?*", proxy)
    page.goto(site.url)
    paste(page, LONG)
    assert_coloured_as_predicted(page, LONG)


def test_numbers_show_on_focus_tap_and_hover(site, page):
    text = "Er zog 1990 nach Hause."
    words, card = predict(text)["words"], page.locator("#card")
    page.goto(site.url)
    paste(page, text)
    coloured(page)
    page.focus("#measure :checked")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(card).to_contain_text(f"/{words[1]['ipa']}/")
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    page.locator(".word").nth(2).tap()
    expect(card).to_contain_text("1990no transcription")
    page.keyboard.press("Escape")
    page.locator(".word").nth(4).hover()
    expect(card).to_contain_text(f"Total time{math.floor(words[4]['trt_ms'] + 0.5)} ms")
    expect(page.locator(".legend:visible")).to_contain_text("800+ ms")


@pytest.mark.parametrize(("scheme", "order"), [("light", -1), ("dark", 1)])
@pytest.mark.parametrize("measure", ["Total time", "Skipped", "Spread"])
def test_every_colour_is_legible_and_ordered_in_grey(site, page, scheme, order, measure):
    page.emulate_media(color_scheme=scheme)
    page.goto(site.url)
    page.select_option("[name=language]", "en")
    paste(page, "a incomprehensibilities")
    coloured(page)
    page.get_by_role("radio", name=measure).check()

    def luminances(selector, style):
        script = f"all => all.map(e => ({LUMINANCE})(getComputedStyle(e).{style}))"
        return page.eval_on_selector_all(selector, script)

    words = luminances(".word", "backgroundColor")[:: -1 if measure == "Skipped" else 1]
    scale = luminances(".legend:not([hidden]) svg rect", "fill")
    assert len(scale) == 21
    ink = luminances(".word", "color")[0]
    assert order * (words[1] - words[0]) > 0.05
    assert scale == sorted(scale, key=lambda value: order * value)
    assert all((max(ink, v) + 0.05) / (min(ink, v) + 0.05) >= 4.5 for v in words + scale)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("12 😀", "no letters"),
        ("今日は本を読みます", "not supported"),
        ("a " * 50_001, "100,000"),
    ],
    ids=["empty", "digits", "unsupported", "too long"],
)
def test_what_cannot_be_scored_gets_a_plain_message(site, page, text, message):
    page.goto(site.url)
    paste(page, text)
    expect(page.locator("#problem" if text else "#progress")).to_contain_text(message)
    expect(page.locator(".word")).to_have_count(0)


def test_the_language_can_be_overridden(site, page):
    page.goto(site.url)
    page.get_by_role("link", name="Spanish").click()
    expect(page.locator("#about")).to_contain_text("Spanish (detected)")
    page.select_option("[name=language]", "pt")
    expect(page.locator("#about")).to_contain_text("Portuguese: estimated. No recordings")


def test_the_model_card_shows_each_language_and_credits_the_data(site, page):
    page.goto(f"{site.url}/model")
    expect(page.get_by_role("row", name="Danish measured CopCo CopCo 0.")).to_have_count(2)
    expect(page.locator("main")).to_contain_text("Siegelman")
