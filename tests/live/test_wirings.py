import shutil

import psycopg
import pytest
from playwright.sync_api import expect

from predictor import predict
from predictor.models.folder import SHIPPED
from tests.support.pages import coloured, paste
from tests.support.site import Site
from tests.support.texts import assert_same, numbers, sentences
from webapp.bench.processes import until

TEXTS = sentences(6000)
TABLE = "item,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(TEXTS))


@pytest.fixture
def forest_only(tmp_path):
    """A model folder without the adapter, so that processes start quickly."""
    return shutil.copytree(SHIPPED / "forest", tmp_path / "models" / "forest").parent


def partly_done(site, job):
    return site.http.get(job).json()["done_words"] > 2000


def assert_each_row_once(site, job):
    rows = site.rows(job)
    assert [(row["item"], row["word"]) for row in rows] == [
        (str(n), word) for n, text in enumerate(TEXTS) for word in text.split()
    ]
    assert all(row["pred_trt_ms"] for row in rows)


def test_the_path_over_redis_with_a_separate_worker(tmp_path, redis, page, backbone):
    text = " ".join(sentences(30))
    with Site(tmp_path, REDIS_URL=redis) as site:
        site.serve()
        refused = site.predict(text)
        assert (refused.status_code, "No worker" in refused.text) == (503, True)
        page.goto(site.url)
        paste(page, text)
        expect(page.locator("#summary")).to_contain_text("No worker")

        worker = site.start("worker")
        assert [word for word, _ in coloured(page)] == text.split()
        assert_same(numbers(site.predict(text).json()["words"]), numbers(predict(text)["words"]))
        worker.terminate()
        assert worker.wait(30) == 0
        assert site.status()["adapter"]["state"] == "no worker"


def test_workers_share_a_table_and_outlive_a_killed_one(tmp_path, redis, postgres, forest_only):
    settings = {"REDIS_URL": redis, "DATABASE_URL": postgres}
    with Site(tmp_path, **settings) as site, psycopg.connect(postgres, autocommit=True) as database:

        def count(query):
            return database.execute(query).fetchone()[0]

        site.serve()
        workers = [site.start("worker", "--model", forest_only) for _ in range(2)]
        ready = "SELECT count(*) FROM webapp_worker WHERE predictors->'forest'->>'state' = 'ready'"
        until(lambda: count(ready) == 2, "two workers")
        job = site.upload(TABLE, language="en").headers["Location"]
        busy = (
            "SELECT count(DISTINCT worker) FROM webapp_step "
            "WHERE NOT done AND worker <> '' AND kind = 'score'"
        )
        until(lambda: count(busy) == 2, "both to hold a chunk")
        workers[0].kill()
        assert_each_row_once(site, job)

        odd = "Dogs\x00 bark."
        assert site.predict(odd, predictor="forest").json()["words"][0]["text"] == "Dogs\x00"
        table = "item,text\n" + "1,Fine.\n" * 200 + f"\x00,{odd}"
        assert site.rows(site.upload(table).headers["Location"])[-1]["text"] == odd


def test_the_one_process_app_resumes_after_being_killed(tmp_path, forest_only):
    with Site(tmp_path) as site:
        server = site.serve("--model", forest_only)
        job = site.upload(TABLE, language="en").headers["Location"]
        until(lambda: partly_done(site, job), "some progress")
        assert site.http.get(job).json()["state"] == "running"
        server.kill()
        server.wait()
        site.serve("--model", forest_only)
        assert_each_row_once(site, job)


def test_a_worker_needs_redis_and_a_server_needs_its_port(tmp_path, forest_only):
    with Site(tmp_path) as site:
        assert site.start("worker").wait(60) == 1
        site.serve("--model", forest_only)
        assert site.start("serve", "--port", site.port).wait(60) == 1
        assert "needs REDIS_URL" in site.log()
        assert "Try another --port" in site.log()
