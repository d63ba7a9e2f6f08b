"""The databases of earlier releases open whole."""

import csv
import io
import json
import sqlite3
import zlib
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from predictor import predict
from predictor.scoring import FIELDS
from predictor.tables.passages import Passage
from predictor.tables.writing import PLAIN_CSV
from tests.support.site import Site
from webapp.jobs import downloads
from webapp.models import Job, pack

FIRST = [("webapp", "0001_initial")]
FROZEN = Path(__file__).parent.parent / "frozen"
"""A dump of what release 0.2.0 stored, and what it served from that."""


def test_a_paste_and_an_upload_of_the_first_release_still_open(transactional_db, client):
    old = MigrationExecutor(connection).migrate(FIRST).apps
    words = predict("Dogs bark.", "en", "forest")["words"]

    def create(name, /, **values):
        return old.get_model("webapp", name).objects.create(**values)

    done = {"state": "done", "predictor": "forest", "model_version": "forest-old"}
    done["expires_at"] = timezone.now() + timedelta(hours=1)
    paste = create("Job", kind="paste", language="en", **done)
    create("Paste", job=paste, text=pack("Dogs bark."))
    create("Step", job=paste, kind="score", number=1, done=True, data=pack(words))
    table = create("Job", kind="table", **done)
    create("Upload", job=table, name="t.csv", preview=b"", roles=["word"], expected_names=pack([]))
    create("FilePart", job=table, number=0, data=b"word\nDogs\nbark.\n")
    create("Step", job=table, kind="plan", done=True)
    scores = [[word[name] for name in FIELDS] for word in words]
    result = {"language": "en", "words": ["Dogs", "bark."], "pieces": [0, 1], "scores": scores}
    text = {
        "number": 1,
        "words": 2,
        "expected_ms": 0,
        "result": zlib.compress(json.dumps(result).encode()),
    }
    create("ScoredText", job=table, digest=Passage("", ["Dogs", "bark."], True).digest, **text)

    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    assert client.get(f"/r/{paste.token}").context["shown"].update["words"] == words
    file = b"".join(downloads._parts(Job.objects.get(pk=table.pk), None, PLAIN_CSV)).decode()
    times = [float(row["pred_trt_ms"]) for row in csv.DictReader(io.StringIO(file))]
    assert times == [word["trt_ms"] for word in words]


def test_what_release_0_2_0_stored_is_served_as_it_served_it(tmp_path):
    served = json.loads((FROZEN / "database-0.2.0.json").read_text("utf-8"))
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data/dwellmap.sqlite3")) as database:
        database.executescript((FROZEN / "database-0.2.0.sql").read_text("utf-8"))
        for table in ("job", "room"):
            database.execute(f"UPDATE webapp_{table} SET expires_at = '2999-01-01 00:00:00'")
        database.commit()

    with Site(tmp_path) as site:
        site.serve()
        update = site.http.get(f"{served['paste']}/updates").json()
        words = [[w["text"], w["trt_ms"]] for chunk in update["chunks"] for w in chunk["words"]]
        assert (words, update["about"]) == (served["words"], served["about"])
        for table, text in served["downloads"].items():
            assert site.http.get(f"{served['job']}/download", params={"table": table}).text == text
        room = f"/rooms/{served['room']}"
        site.http.get(room, headers={"Accept": "text/html"}, follow_redirects=True)
        assert "unfamiliar" in site.http.get(f"{room}/updates").text
