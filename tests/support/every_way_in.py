"""Uses the library, the command and both deployments of the site, in the present folder."""

import time
from pathlib import Path

import pandas as pd

import predictor
from tests.support.services import Redis
from tests.support.site import Site
from tests.support.texts import SENTENCES

FIRST_REPORT_SECONDS = 15
"""Left to itself, ONNX Runtime calls out some ten seconds after it starts."""


def library():
    frame = pd.DataFrame({"text": list(SENTENCES.values())})
    frame.to_excel("table.xlsx", index=False)
    for name in predictor.PREDICTORS:
        predictor.score_frame(frame, predictor=name)
    predictor.predict("Dogs bark.", exact=True)


def command(site):
    table = Path("table.xlsx").resolve()
    assert site.start("score", table, "--processes", 2, "-o", "scored.parquet").wait() == 0


def pages(site):
    for name in predictor.PREDICTORS:
        site.predict("Dogs bark.", predictor=name).raise_for_status()
    job = site.upload(Path("table.xlsx").read_bytes()).headers["Location"]
    assert site.rows(job)
    for path in ("/", "/model", "/compare", "/classroom", f"{job}/download?format=xlsx"):
        site.http.get(path).raise_for_status()


if __name__ == "__main__":
    library()
    folders = [Path(name).resolve() for name in ("one", "apart")]
    for folder in folders:
        folder.mkdir()
    with (
        Redis() as redis,
        Site(folders[0], DWELLMAP_MONITOR_ADDRESS="0.0.0.0:9100") as one,
        Site(folders[1], REDIS_URL=redis.url) as apart,
    ):
        for site in (one, apart):
            site.ready()
            pages(site)
        started = time.monotonic()
        command(one)
        time.sleep(max(started + FIRST_REPORT_SECONDS - time.monotonic(), 0))
