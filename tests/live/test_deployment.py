"""The Compose file's own commands and settings, as plain processes behind the real proxy."""

import json
import os
import re
import secrets
import ssl
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.needs import ROOT, program
from tests.support.pages import coloured, paste
from tests.support.services import free_port, listening, until
from tests.support.site import Site
from tests.support.texts import sentences
from webapp.settings import SILENCED_SYSTEM_CHECKS

DOCKER = ROOT / "docker"
VALUES = {
    "DOMAIN": "localhost",
    "POSTGRES_PASSWORD": "pw",
    "DWELLMAP_SECRET_KEY": secrets.token_hex(32),
}


def compose(values, *options):
    try:
        subprocess.run(["docker", "compose", "version"], check=True, capture_output=True)
        command = ["docker", "compose"]
    except (OSError, subprocess.CalledProcessError):
        command = [program("docker-compose")]
    command += ["--env-file", os.devnull, *options, "config", "--format", "json"]
    return subprocess.run(
        command, cwd=DOCKER, env=os.environ | values, capture_output=True, text=True
    )


def configuration(values, *options):
    checked = compose(values, *options)
    assert (checked.returncode, checked.stderr) == (0, "")
    return json.loads(checked.stdout)


@pytest.fixture(scope="module")
def services():
    return configuration(VALUES, "--profile", "gpu")["services"]


def test_the_files_are_pinned_private_and_ask_for_their_secrets(services):
    dockerfile = (DOCKER / "Dockerfile").read_text()
    images = [service["image"] for service in services.values() if "image" in service]
    assert all(
        re.search(r":\d+\.\d+", image)
        for image in [*images, *re.findall(r"FROM (\S+:\S+)", dockerfile)]
    )
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    for target in {
        service["build"]["target"] for service in services.values() if "build" in service
    }:
        assert re.search(rf"AS {target}\n(.+\n)+USER 10001\n", dockerfile)
    proxy = services["proxy"]["networks"]["default"]["ipv4_address"]
    assert services["web"]["environment"]["DWELLMAP_TRUSTED_PROXIES"] == proxy
    assert "openssl rand" in compose(VALUES | {"DWELLMAP_SECRET_KEY": ""}).stderr


def test_the_proxy_is_published_only_where_ipv6_visitors_keep_their_addresses(services):
    networks = configuration(VALUES)["networks"]

    def ways_out(name):
        return [networks[n] for n in services[name]["networks"] if not networks[n].get("internal")]

    assert [network.get("enable_ipv6") for network in ways_out("proxy")] == [True]
    assert not networks["default"].get("enable_ipv6")  # The web process trusts an IPv4 address.
    assert {name for name in services if ways_out(name)} == {"proxy", "worker", "gpu-worker"}


def test_the_documented_upgrade_replaces_every_process_of_a_gpu_site(services):
    manual = (ROOT / "docs/operations.md").read_text("utf-8")
    ours = {name for name, service in services.items() if "build" in service}
    assert set(re.search(r"^docker compose stop (.+)$", manual, re.MULTILINE)[1].split()) == ours
    on_gpu = dict(re.findall(r"^(COMPOSE_PROFILES|WORKERS)=(\w+)$", manual, re.MULTILINE))
    built = configuration(VALUES | on_gpu)["services"]
    assert ours <= set(built)
    assert [its["worker"]["deploy"]["replicas"] for its in (services, built)] == [1, 0]


def test_the_deployment_checks_are_clean(services, tmp_path):
    settings = services["web"]["environment"] | {"DWELLMAP_DATA_DIR": str(tmp_path)}
    settings["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    said = subprocess.check_output(command, env=os.environ | settings, text=True)
    assert "no issues (1 silenced)" in said
    assert SILENCED_SYSTEM_CHECKS == ["security.W003"]  # It asks for CSRF tokens by name.


def test_the_whole_deployment_behind_caddy(
    services, tmp_path, redis, postgres, int8_model, new_page
):
    here = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}
    https, monitors, sites = free_port(), {}, {}
    with ExitStack() as stack:
        # All at once on an empty database, and with no folder in common.
        for name in ("web", "worker", "cleaner"):
            monitors[name] = f"127.0.0.1:{free_port()}"
            settings = services[name]["environment"] | here
            settings |= {
                "DWELLMAP_TRUSTED_PROXIES": "127.0.0.1",
                "DWELLMAP_MONITOR_ADDRESS": monitors[name],
            }
            (tmp_path / name).mkdir()
            site = sites[name] = stack.enter_context(Site(tmp_path / name, **settings))
            loopback = {"0.0.0.0": "127.0.0.1", "8000": site.port}
            started = site.start(*(loopback.get(word, word) for word in services[name]["command"]))
            if name == "web":
                web = started

        ports = {"HTTP_PORT": str(free_port()), "HTTPS_PORT": str(https), "BIND": "127.0.0.1"}
        settings = (
            services["proxy"]["environment"] | ports | {"WEB": f"127.0.0.1:{sites['web'].port}"}
        )
        settings |= dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        log = stack.enter_context((tmp_path / "caddy.log").open("w"))
        command = [program("caddy"), "run", "--config", DOCKER / "Caddyfile"]
        stack.callback(
            stack.enter_context(subprocess.Popen(command, env=settings, stderr=log)).kill
        )

        def monitor(name, path):
            return httpx.get(f"http://{monitors[name]}{path}", trust_env=False)

        until(
            lambda: all(listening(int(a.split(":")[1])) for a in monitors.values()), "the monitors"
        )
        until(lambda: all(monitor(name, "/ready").is_success for name in monitors), "readiness")
        assert sites["worker"].log().count("is ready") == 2
        until(lambda: listening(sites["web"].port), "the site")
        probe = services["web"]["healthcheck"]["test"][-1].replace("8000", str(sites["web"].port))
        subprocess.run([sys.executable, "-c", probe], check=True, env={"no_proxy": "*"})

        url, page, text = (
            f"https://localhost:{https}",
            new_page(ignore_https_errors=True),
            " ".join(sentences(100)),
        )
        sockets = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda _: sockets.append(1)))
        assert "max-age" in page.goto(url).headers["strict-transport-security"]
        paste(page, text)
        assert [word for word, _ in coloured(page)] == text.split()
        assert sockets
        page.goto(f"{url}/upload")
        page.set_input_files("[name=file]", ROOT / "static/sample-2x2.csv")
        for button in ("Upload", "Score"):
            page.get_by_role("button", name=button).click()
        expect(page.locator("#state")).to_contain_text("Done")
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]

        trust = ssl.create_default_context(cafile=next(tmp_path.rglob("root.crt")))
        public = stack.enter_context(
            httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60)
        )
        assert public.get("/metrics").status_code == 404
        assert 'dwellmap_responses_total{status="201"}' in monitor("web", "/metrics").text
        scored = re.search(
            r'scored_words_total{predictor="adapter"} (\S+)', monitor("worker", "/metrics").text
        )
        assert float(scored[1]) > 1000
        # The proxy replaces what a client claims, so the limit on wrong codes holds.
        public.get("/join", headers={"Accept": "text/html"})
        claims = [{"X-Forwarded-For": f"192.0.2.{n}"} for n in range(11)]
        assert [public.get("/rooms/WRONG", headers=claim).status_code for claim in claims][
            -1
        ] == 429

        web.kill()
        away = public.get(page.url)
        assert (away.status_code, away.headers["Retry-After"]) == (503, "5")
        logs = (tmp_path / "caddy.log").read_text() + "".join(site.log() for site in sites.values())
        assert '"level":"info"' in logs
        assert page.url.rpartition("/")[2] not in logs
        assert "lighthouse" not in logs
