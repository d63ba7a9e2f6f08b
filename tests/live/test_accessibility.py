import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.needs import ROOT
from tests.support.pages import open_room
from webapp.examples import EXAMPLES

SCREENS = {"light": {"width": 1280, "height": 800}, "dark": {"width": 360, "height": 740}}


@pytest.mark.parametrize("scheme", SCREENS)
def test_no_page_has_a_serious_fault_or_scrolls_sideways(site, new_page, scheme):
    page, student = (new_page(color_scheme=scheme, viewport=SCREENS[scheme]) for _ in range(2))
    faults = []

    def check(screen=page):
        for found in Axe().run(screen).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((screen.url, found["id"], found["nodes"][0]["html"][:200]))
        if screen.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((screen.url, "too wide"))

    for path in ("compare", "classroom", "join", "rooms/NONE", "model", "privacy", "nothing", ""):
        page.goto(f"{site.url}/{path}")
        check()
    for name in ("Share link", "Replay", "Pause"):
        page.get_by_role("button", name=name).click()
    page.get_by_text("The numbers, as a table").click()
    page.locator(".word").nth(4).click()
    expect(page.locator(".reasons dt")).to_have_count(6)
    check()
    page.goto(page.input_value("#link input"))
    check()
    page.goto(f"{site.url}/lessons/skipping")
    page.get_by_text("Show the prediction").click()
    check()
    page.get_by_role("button", name="Present").click()
    check()

    student.goto(f"{site.url}/rooms/{open_room(page, site, EXAMPLES['he'])}")
    student.locator("#guesses .word").nth(3).tap()
    expect(page.locator("[data-taps]")).to_have_count(1)
    check(student)
    page.get_by_role("button", name="Reveal the model").click()
    for screen in (page, student):
        expect(screen.locator("#model")).to_be_visible()
        check(screen)

    page.goto(f"{site.url}/upload")
    check()
    page.set_input_files("[name=file]", ROOT / "static/sample-2x2.csv")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".preview")).to_be_visible()
    check()
    page.get_by_role("button", name="Score").click()
    expect(page.locator("#regions")).to_be_visible()
    expect(page.locator(".word").first).to_be_visible()
    check()
    assert faults == []
