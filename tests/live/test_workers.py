import psycopg
from playwright.sync_api import expect

from predictor import predict
from tests.support.pages import coloured, paste
from tests.support.services import free_port, until
from tests.support.site import Site
from tests.support.texts import assert_same, numbers, sentences

TEXTS = sentences(6000)
TABLE = "item,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(TEXTS))


def assert_each_row_once(site, job):
    rows = site.rows(job)
    assert [(row["item"], row["word"]) for row in rows] == [
        (str(n), word) for n, text in enumerate(TEXTS) for word in text.split()
    ]
    assert all(row["pred_trt_ms"] for row in rows)


def test_the_path_over_redis_with_a_separate_worker(tmp_path, redis, page, int8_model):
    text = " ".join(sentences(30))
    with Site(tmp_path, REDIS_URL=redis.url) as site:
        site.serve()
        refused = site.predict(text)
        assert (refused.status_code, "No worker" in refused.text) == (503, True)
        page.goto(site.url)
        paste(page, text)
        expect(page.locator("#progress")).to_contain_text("No worker")

        worker = site.start("worker")
        assert [word for word, _ in coloured(page)] == text.split()
        assert_same(numbers(site.predict(text).json()["words"]), numbers(predict(text)["words"]))
        worker.terminate()
        assert worker.wait(30) == 0
        assert site.status()["adapter"]["state"] == "no worker"


def test_workers_share_a_table(tmp_path, redis, postgres, forest_only):
    settings = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}
    with (
        Site(tmp_path, **settings) as site,
        psycopg.connect(postgres.url, autocommit=True) as database,
    ):

        def count(query):
            return database.execute(query).fetchone()[0]

        site.serve()
        for _ in range(2):
            site.start("worker", "--model", forest_only)
        ready = "SELECT count(*) FROM webapp_worker WHERE predictors->'forest'->>'state' = 'ready'"
        until(lambda: count(ready) == 2, "two workers")
        job = site.upload(TABLE, language="en").headers["Location"]
        assert_each_row_once(site, job)
        assert count("SELECT count(DISTINCT worker) FROM webapp_step WHERE kind = 'score'") == 2

        odd = "Dogs\x00 bark."
        assert site.predict(odd, predictor="forest").json()["words"][0]["text"] == "Dogs\x00"
        table = "item,text\n" + "1,Fine.\n" * 200 + f"\x00,{odd}"
        assert site.rows(site.upload(table).headers["Location"])[-1]["text"] == odd


def test_what_has_expired_is_deleted_with_no_worker(tmp_path, redis, postgres):
    settings = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}
    with (
        Site(tmp_path, **settings) as site,
        psycopg.connect(postgres.url, autocommit=True) as database,
    ):

        def left():
            return database.execute("SELECT count(*) FROM webapp_filepart").fetchone()[0]

        server = site.serve()
        for cleaner in (["clean"], ["serve", "--port", free_port()]):
            site.upload(TABLE)
            assert left() == 1
            database.execute("UPDATE webapp_job SET expires_at = now()")
            site.start(*cleaner)
            until(lambda: not left(), "the deletion", 30)
        assert server.poll() is None


def test_a_worker_needs_redis_and_a_server_needs_its_port(tmp_path, forest_only):
    with Site(tmp_path) as site:
        assert site.start("worker").wait(60) == 1
        site.serve("--model", forest_only)
        assert site.start("serve", "--port", site.port).wait(60) == 1
        assert "needs REDIS_URL" in site.log()
        assert "Try another --port" in site.log()
