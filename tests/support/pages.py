"""What a visitor does and sees on the paste page."""

from playwright.sync_api import expect


def paste(page, text, predictor=None):
    if predictor:
        page.select_option("[name=predictor]", predictor)
    page.fill("[name=text]", text)
    page.get_by_role("button", name="Predict").click()


def coloured(page):
    """Each word and its heat, once the last has arrived."""
    expect(page.locator("#result")).to_have_attribute("data-state", "done")
    return page.eval_on_selector_all(
        ".word", "all => all.map(w => [w.textContent, +w.style.getPropertyValue('--heat')])"
    )
