import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from predictor.models.backbone import DISTILGPT2, XLM_R
from tests.support.pages import coloured, paste
from tests.support.services import free_port, until
from tests.support.site import Site


def without_backbone(folder, hub_url):
    cache = {"HF_HOME": str(folder / "hub"), "HF_HUB_CACHE": str(folder / "hub" / "cache")}
    cache["DWELLMAP_CACHE_DIR"] = str(folder / "hub" / "compiled")
    return Site(folder, HF_ENDPOINT=hub_url, HF_HUB_OFFLINE="0", NO_PROXY="127.0.0.1", **cache)


@pytest.fixture
def slow_hub(backbone, tmp_path):
    """Serves the real backbones, and stops part of the way until it is released."""
    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            wanted = XLM_R if XLM_R.source in self.path else DISTILGPT2
            self.file = wanted.fetch() / self.path.rpartition("/")[2]
            self.send_response(200)
            self.send_header("X-Repo-Commit", wanted.revision)
            self.send_header("ETag", self.file.stem)
            self.send_header("Content-Length", self.file.stat().st_size)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            with self.file.open("rb") as source:
                self.wfile.write(source.read(230_000_000))
                if source.peek(1):
                    released.wait(180)
                shutil.copyfileobj(source, self.wfile)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", released
        released.set()
        server.shutdown()
    shutil.rmtree(tmp_path / "hub", ignore_errors=True)


def test_the_forest_answers_while_the_backbone_downloads(tmp_path, slow_hub, page):
    url, released = slow_hub
    with without_backbone(tmp_path, url) as site:
        site.environment["HF_HUB_DOWNLOAD_TIMEOUT"] = "180"
        site.serve()
        page.goto(site.url)
        paste(page, "Dogs bark.")
        assert len(coloured(page)) == 2
        expect(page.locator("#about")).to_contain_text("forest predictor, standing in")
        expect(page.locator("#availability")).to_contain_text("downloading (16%)")
        refused = site.predict("Dogs bark.")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "10")

        released.set()
        expect(page.locator("#availability")).to_contain_text(
            "The adapter is ready", timeout=180_000
        )
        paste(page, "Dogs bark.")
        expect(page.locator("#about")).to_contain_text("adapter predictor")


@pytest.mark.parametrize(("sent", "message"), [(100, "is damaged"), (40, "was interrupted")])
def test_a_bad_download_is_named_and_never_used(tmp_path, sent, message):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", XLM_R.revision)
            self.send_header("ETag", self.path.rpartition("/")[2])
            self.send_header("Content-Length", 100)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"x" * sent)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        with without_backbone(tmp_path, f"http://127.0.0.1:{hub.server_port}") as site:
            site.serve()
            assert message in until(lambda: site.status()["adapter"].get("reason"), "the failure")
            assert message in site.predict("Dogs bark.").json()["error"]
        hub.shutdown()
    assert not [path for path in tmp_path.rglob("snapshots/*/*") if path.exists()]


def test_with_no_network_nothing_switches_predictors_in_silence(tmp_path, page, write):
    with without_backbone(tmp_path, f"http://127.0.0.1:{free_port()}") as site:
        site.serve()
        page.goto(site.url)
        expect(page.locator("#availability")).to_contain_text("no network connection")
        paste(page, "Dogs bark.")
        expect(page.locator("#about")).to_contain_text("forest predictor, standing in")

        refused = site.predict("Dogs bark.")
        assert (refused.status_code, "no network" in refused.text) == (503, True)
        assert site.predict("Dogs bark.", predictor="forest").status_code == 200
        job = site.upload("text\nDogs bark.\n", predictor="adapter").headers["Location"]
        assert "no network" in site.finished(job)["error"]
        assert site.start("score", write("text\nDogs bark.\n"), "-o", "out.csv").wait(120) == 1
        assert "dwellmap: The adapter's backbone" in site.log()
        assert not (tmp_path / "out.csv").exists()
