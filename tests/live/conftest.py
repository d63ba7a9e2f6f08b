"""Real processes, a real browser and real services, all on loopback."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import program
from tests.support.site import Site
from webapp.bench.processes import free_port, redis_server

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory, backbone):
    """The one-process app with both predictors ready."""
    with Site(tmp_path_factory.mktemp("site")) as running:
        running.serve()
        running.wait_for("adapter")
        running.wait_for("forest")
        yield running


# Playwright keeps an event loop running, which Django's synchronous tests must not see.
@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    context = browser.new_context(has_touch=True)
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def redis(tmp_path):
    with redis_server(program("redis-server"), tmp_path) as url:
        yield url


@pytest.fixture
def postgres():
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")))
    pg_ctl = program("pg_ctl", *debian)
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [pg_ctl, "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True)

        control("init", "-o", "--username=dwellmap --auth=trust --encoding=UTF8 --no-sync")
        control("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        yield f"postgres://dwellmap@127.0.0.1:{port}/postgres"
        control("stop", "--mode=immediate")
