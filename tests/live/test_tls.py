"""Over `rediss://`, nothing is sent to a server whose certificate does not hold."""

import subprocess
import sys

import pytest

from tests.support.needs import program
from tests.support.services import free_port, listening, until
from tests.support.site import Site

CONNECT = """
import django
django.setup()
from webapp.celery import app
for connection in (app.connection_for_read, app.connection_for_write):
    try:
        connection().connect()
        print("connected")
    except Exception as error:
        print(error)
"""


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """The port of a Redis with a self-signed certificate for `localhost`, and that certificate."""
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    signing = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost "
    signing += "-addext subjectAltName=DNS:localhost"
    subprocess.run([program("openssl"), *signing.split()], cwd=folder, check=True)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-cert-file cert "
    options += "--tls-key-file key --tls-auth-clients no"
    with subprocess.Popen([program("redis-server"), *options.split()], cwd=folder) as server:
        until(lambda: listening(port), "Redis")
        yield port, folder / "cert"
        server.kill()


@pytest.mark.parametrize(
    ("url", "outcome"),
    [
        ("localhost:{}/0", "self-signed certificate"),
        ("127.0.0.1:{}/0?ssl_ca_certs={}", "mismatch"),
        ("localhost:{}/0?ssl_ca_certs={}", "connected"),
    ],
)
def test_the_queue_checks_the_certificate_and_its_name(redis, tmp_path, url, outcome):
    settings = {"REDIS_URL": f"rediss://{url.format(*redis)}"}
    with Site(tmp_path, DJANGO_SETTINGS_MODULE="webapp.settings", **settings) as site:
        said = subprocess.check_output([sys.executable, "-c", CONNECT], env=site.environment)
    assert [outcome in line for line in said.decode().splitlines()] == [True, True]


def test_a_site_works_over_tls_with_its_own_authority(redis, tmp_path, forest_only):
    url = "rediss://localhost:{}/0?ssl_ca_certs={}".format(*redis)
    with Site(tmp_path, REDIS_URL=url, DWELLMAP_MODEL_DIR=str(forest_only)) as site:
        site.serve()
        site.start("worker")
        site.wait_for("forest")
        assert site.predict("Dogs bark.", predictor="forest").status_code == 200
        assert "channel layer failed" not in site.log()
