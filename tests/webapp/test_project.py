import json
import logging
import re
import runpy
import stat
import sys
from collections import Counter

import pytest
import redis
from django.conf import settings
from django.core.management import call_command
from openapi_spec_validator import validate

from predictor import InputError, runtime
from tests.support.needs import ROOT
from webapp import environment
from webapp.logs import Discreet
from webapp.views.rest_api import api


def test_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
    assert call_command("check") is None


def test_defaults_are_private():
    assert not settings.DEBUG
    assert settings.ALLOWED_HOSTS[:3] == ["localhost", "127.0.0.1", "[::1]"]
    key = settings.DATA_DIR / "secret-key"
    assert key.read_text() == settings.SECRET_KEY == environment.generated_secret(key)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("DWELLMAP_KEEP_PASTE_HOURS", "a day", "a whole number"),
        ("DWELLMAP_THREADS", "0", "from 1 to"),
        ("DWELLMAP_DEVICE", "gpu", "auto, cpu, cuda"),
        ("DWELLMAP_HTTPS", "maybe", "on or off"),
        ("DWELLMAP_HTTPS", "on", "needs DWELLMAP_TRUSTED_PROXIES"),
        ("DWELLMAP_TRUSTED_PROXIES", "*", "addresses or networks"),
        ("DWELLMAP_ALLOWED_HOSTS", "https://example.org", "without http://"),
        ("DWELLMAP_MONITOR_ADDRESS", "9100", "a host and a port"),
        ("DATABASE_URL", "postgres://me:pass/word@host/name", "Percent-encode"),
        ("REDIS_URL", "localhost", "redis://"),
    ],
)
def test_a_bad_setting_stops_start_up_with_a_hint(monkeypatch, name, value, hint):
    monkeypatch.setenv(name, value)
    monkeypatch.setattr(runtime, "thread_count", runtime.thread_count.__wrapped__)
    with pytest.raises(InputError, match=f"{name}.*{hint}"):
        runpy.run_path(ROOT / "webapp/settings.py")


def test_the_log_holds_no_text_link_or_code():
    text = "private " + "words"
    try:
        {}[text]
    except KeyError:
        where = ("/r/secret_1/updates /api/v1/jobs/secret-2 /rooms/SECRET", (), sys.exc_info())
    logged = Discreet().format(logging.LogRecord("webapp", logging.ERROR, "", 0, *where))
    assert "KeyError" in logged
    assert not re.search("secret|private words", logged, re.IGNORECASE)


@pytest.mark.parametrize("kind", [ConnectionResetError, redis.ConnectionError])
@pytest.mark.parametrize("wrapped", [False, True])
def test_a_lost_connection_is_logged_as_a_line_and_no_crash(kind, wrapped):
    error = lost = kind("closed by the server")
    if wrapped:
        error = RuntimeError()
        error.__cause__ = lost
    logged = Discreet().formatException((type(error), error, None))
    assert logged == f"{kind.__name__}: closed by the server"


def test_every_setting_is_documented():
    files = [*ROOT.glob("predictor/**/*.py"), ROOT / "webapp/settings.py"]
    source = "".join(file.read_text("utf-8") for file in files)
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    names = set(re.findall(r'env(?:iron)?\.\w+\(\s*"([A-Z_]+)"', source))
    assert names == set(re.findall(r"^\| `([A-Z_]+)`", manual, re.MULTILINE))


def test_the_api_description_is_valid_and_has_the_documented_requests():
    description = json.loads(json.dumps(api.get_openapi_schema()))
    validate(description)
    manual = (ROOT / "docs/api.md").read_text("utf-8").replace("/ID", "/{id}")
    documented = {("POST", "/api/v1/predict"), *re.findall(r"^\| `([A-Z]+) (\S+)`", manual, re.M)}
    paths = description["paths"].items()
    assert {(method.upper(), path) for path, methods in paths for method in methods} == documented


def test_no_two_modules_share_a_name():
    files = [*ROOT.glob("predictor/**/*.py"), *ROOT.glob("webapp/**/*.py")]
    names = Counter(file.stem for file in files if not file.stem.startswith("__"))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_manual_s_links_and_paths_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to #{anchor}"
    named = re.findall(r"`(\w+/[\w/.-]*)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert len(named) > 40
    assert [path for path in named if not (ROOT / path).exists()] == []
