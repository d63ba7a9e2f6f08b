"""What a visitor does and sees on the pages."""

import math

from playwright.sync_api import expect


def paste(page, text, predictor=None):
    if predictor:
        page.select_option("[name=predictor]", predictor)
    page.eval_on_selector(
        "#text",
        """(box, text) => {
            box.value = text;
            const pasted = { bubbles: true, inputType: "insertFromPaste" };
            box.dispatchEvent(new InputEvent("input", pasted));
        }""",
        text,
    )


def heats(page, within="#heatmap"):
    return page.eval_on_selector_all(
        f"{within} .word",
        "all => all.map(w => [w.textContent, +w.style.getPropertyValue('--heat')])",
    )


def coloured(page, within="#heatmap"):
    """Each word and its heat, once the last has arrived."""
    expect(page.locator("#result")).to_have_attribute("data-state", "done")
    return heats(page, within)


def total_heat(word):
    """The documented scale: by ratio, from 200 to 800 ms."""
    return min(max(math.log(word["trt_ms"] / 200, 4), 0), 1)


def downloaded(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button, exact=True).click()
    return started.value.path().read_bytes()


def open_room(page, site, text):
    page.goto(f"{site.url}/classroom")
    page.fill("#text", text)
    page.get_by_role("button", name="Open room").click()
    expect(page.locator("#room")).to_have_attribute("data-state", "guessing")
    return page.text_content("#code")
