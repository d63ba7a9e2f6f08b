import re
import stat

import pytest
from django.conf import settings
from django.core.management import call_command
from openapi_spec_validator import validate

from predictor import InputError
from tests.support.needs import ROOT
from webapp import environment, urls
from webapp.views.openapi import openapi


def test_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
    assert call_command("check") is None


def test_defaults_are_private():
    assert not settings.DEBUG
    assert settings.ALLOWED_HOSTS[:3] == ["localhost", "127.0.0.1", "[::1]"]
    key = settings.DATA_DIR / "secret-key"
    assert key.read_text() == settings.SECRET_KEY == environment.generated_secret(key)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("HOURS", "a day")
    with pytest.raises(InputError, match="HOURS must be a whole number"):
        environment.number("HOURS", 24)


def test_every_setting_is_documented():
    source = (ROOT / "webapp/settings.py").read_text("utf-8")
    manual = (ROOT / "docs/running.md").read_text("utf-8")
    names = set(re.findall(r'env\.\w+\(\s*"([A-Z_]+)"', source))
    assert names == set(re.findall(r"^\| `([A-Z_]+)`", manual, re.MULTILINE))


def test_the_api_description_is_valid_and_complete():
    validate(openapi())
    routes = {f"/{url.pattern}".replace("<slug:token>", "{id}") for url in urls.urlpatterns}
    described = {*openapi()["paths"], "/api/v1/openapi.json"}
    assert described == {route for route in routes if route.startswith("/api/")}
