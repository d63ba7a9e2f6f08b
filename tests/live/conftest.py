"""Real processes, a real browser and real services, all on loopback."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from predictor import load
from predictor.options import SHIPPED
from tests.support.needs import installed, program
from tests.support.services import Postgres, Redis
from tests.support.site import Site

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def int8_model(backbone):
    """Sites that start after this find the adapter's int8 model in the cache."""
    load("adapter")


@pytest.fixture(scope="session")
def site(tmp_path_factory, int8_model):
    """The one-process app with both predictors ready."""
    with Site(tmp_path_factory.mktemp("site")) as running:
        running.ready()
        yield running


@pytest.fixture
def forest_only(tmp_path):
    """A model folder without the adapter, so that processes start quickly."""
    return shutil.copytree(SHIPPED / "forest", tmp_path / "models" / "forest").parent


# Playwright keeps an event loop running, which Django's synchronous tests must not see.
@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """Each call is another visitor. No page may crash, break its policy or ask a third party."""
    contexts, faults = [], []
    own = ("http://127.0.0.1:", "https://localhost:", "blob:")

    def visitor(**options):
        contexts.append(browser.new_context(has_touch=True, **options))
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("dialog", faults.append)
        page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        return page

    yield visitor
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def redis():
    with installed():
        server = Redis()
    with server:
        yield server


@pytest.fixture
def postgres():
    with installed():
        server = Postgres()
    with server:
        yield server
