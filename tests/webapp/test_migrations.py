"""The databases that earlier releases wrote open whole. `frozen/` also has what each served."""

import re
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing

import pytest

from tests.support.site import Site
from tests.support.stored import restore

DIES_AFTER_ONE_TEXT = """
import importlib, os
from webapp.cli import main

migration = importlib.import_module("webapp.migrations.0005_named_columns")
steps = iter([migration.table_text, lambda old: os._exit(9)])
migration.table_text, migration._ROWS_A_TRANSACTION = lambda old: next(steps)(old), 1
main(["clean"])
"""


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_what_a_release_stored_is_served_as_it_served_it(tmp_path, release):
    served = restore(release, tmp_path)
    with Site(tmp_path) as site:
        site.serve()
        update = site.http.get(f"{served['paste']}/updates").json()
        words = [[w["text"], w["trt_ms"]] for chunk in update["chunks"] for w in chunk["words"]]
        assert words == served["words"]
        if "about" in served:  # The typical error was never stored, but read from the site's model.
            gone = "The site now runs another model, and has no error figures for this one."
            assert update["about"] == re.sub(r"A word's total .*? ms\.", gone, served["about"])
        assert site.http.get(served["paste"]).text.count('<span class="word heat') == len(words)

        for table, text in served["downloads"].items():
            assert site.http.get(f"{served['job']}/download", params={"table": table}).text == text
        page = site.http.get(served["job"]).json()["page"]
        assert "(measured)" in site.http.get(f"{page}/insights").text
        assert site.http.get(f"{page}/texts/1").json()["words"][0]["heat"]["total"] > 0


def test_the_uploads_of_0_5_0_keep_the_reading_that_they_were_scored_under(tmp_path):
    served = restore("0.5.0", tmp_path)
    with Site(tmp_path) as site:
        site.serve()
        for job, stored in served["jobs"].items():
            for table, text in stored["downloads"].items():
                download = site.http.get(f"{job}/download", params={"table": table})
                assert download.text == text, stored["name"]
            page = site.http.get(job).json()["page"]
            for path in ("", "/insights", "/texts", "/columns"):
                assert site.http.get(page + path).status_code == 200
        started = site.http.post(
            served["draft"], data={"role": ["item", "text"], "predictor": "forest"}
        )
        job = started.headers["Location"].replace("/r/", "/api/v1/jobs/")
        assert [row["word"] for row in site.rows(job)] == ["Dogs", "bark."]


def test_a_room_of_0_2_0_is_joined_and_revealed(tmp_path):
    room = f"/rooms/{restore('0.2.0', tmp_path)['room']}"
    with closing(sqlite3.connect(tmp_path / "data/dwellmap.sqlite3")) as database, database:
        database.execute("UPDATE webapp_room SET revealed = 1")
    with Site(tmp_path) as site:
        site.serve()
        site.http.get(room, headers={"Accept": "text/html"}, follow_redirects=True)
        state = site.http.get(f"{room}/updates").json()
    words = [state["text"][start:end] for start, end in state["spans"]]
    assert words == "Dogs bark at the unfamiliar postman.".split()
    assert state["heats"][3] < state["heats"][4]
    assert state["about"].startswith("English (detected): measured.")


def test_a_migration_that_is_killed_is_carried_on(tmp_path):
    served = restore("0.2.0", tmp_path)
    with Site(tmp_path) as site:
        killed = subprocess.run([sys.executable, "-c", DIES_AFTER_ONE_TEXT], env=site.environment)
        with closing(sqlite3.connect(tmp_path / "data/dwellmap.sqlite3")) as database:
            stored = database.execute("SELECT result FROM webapp_tabletext ORDER BY id").fetchall()
        still_json = [zlib.decompress(data).startswith(b"{") for (data,) in stored]
        assert (killed.returncode, still_json) == (9, [False, True, True])
        site.serve()
        assert site.http.get(f"{served['job']}/download").text == served["downloads"][""]
