import io
import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import polars as pl
import pytest
from jsonschema import validate
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from predictor import predict
from tests.support.needs import FROZEN
from tests.support.site import Site
from tests.support.texts import SENTENCES, assert_same, numbers, sentences

TABLE = 'Nr,Reiz\n007,"Ja, gut | gemacht."\n2,=1+1 is two.\n3,\n'
COLUMNS = json.dumps({"text": "Reiz", "item": ["Nr"]})


def schema(site, name):
    components = site.http.get("/api/v1/openapi.json").json()["components"]
    return {"$ref": f"#/components/schemas/{name}", "components": components}


def test_predict_answers_as_python_does(site, each_predictor):
    text = "😀 The ni\u0303no\x00 \ud800 read\r\na new book."
    body = json.dumps({"text": text, "predictor": each_predictor})
    answer = site.http.post("/api/v1/predict", content=body).json()
    validate(answer, schema(site, "Prediction"))
    expected = predict(text, None, each_predictor)
    assert answer | {"words": None} == expected | {"words": None}
    assert [text[w["start"] : w["end"]] for w in answer["words"]] == [
        word["text"] for word in expected["words"]
    ]
    assert_same(numbers(answer["words"]), numbers(expected["words"]))


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("{", 400, "not valid JSON"),
        ("[" * 100_000, 400, "not valid JSON"),
        ("", 400, "not valid JSON"),
        ('{"text": 7}', 400, "'text' must be a string"),
        ('{"text": "a", "language": 7}', 400, "'language' must be a string"),
        ("[]", 400, "must be a JSON object"),
        ("{}", 400, "'text' must be a string"),
        ('{"text": "a", "lang": "en"}', 400, "Unknown field 'lang'"),
        ('{"text": "a", "language": "xx"}', 400, "not supported"),
        ('{"text": "a", "predictor": "gpt"}', 400, "adapter or forest"),
        ('{"text": " "}', 400, "empty"),
        (json.dumps({"text": "a" * 100_001}), 413, "100,000 characters"),
    ],
    ids=range(12),
)
def test_a_bad_request_gets_a_clear_error(site, body, status, message):
    answer = site.http.post("/api/v1/predict", content=body)
    assert answer.status_code == status
    assert message in answer.json()["error"]


def test_a_wrong_method_is_told_the_right_one(site):
    for path, allowed in (("/api/v1/predict", "POST"), ("/share", "POST")):
        answer = site.http.get(path)
        assert (answer.status_code, answer.headers["Allow"]) == (405, allowed)
        assert answer.json() == {"error": f"Use {allowed}."}


def test_the_limit_counts_characters_not_bytes(site):
    body = json.dumps({"text": "😀" * 100_000, "language": "en", "predictor": "forest"})
    assert site.http.post("/api/v1/predict", content=body).json()["words"][0]["end"] == 100_000


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b"a" * 1_400_000,
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_has_arrived(site, rest):
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall(b"POST /api/v1/predict HTTP/1.1\r\nHost: localhost\r\n" + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_hundred_clients_at_once_are_all_served(site):
    texts = [*sentences(90), *[SENTENCES["de"]] * 10]
    with ThreadPoolExecutor(100) as pool:
        answers = list(pool.map(site.predict, texts))
    for text, answer in zip(texts, answers, strict=True):
        assert_same(numbers(answer.json()["words"]), numbers(predict(text)["words"]))


def test_other_sites_and_hosts_are_refused(site):
    url = site.paste("Dogs bark.")
    foreign = {"Origin": "http://127.0.0.1:1"}
    assert site.http.post("/pastes", json={"text": "a"}, headers=foreign).status_code == 403
    for path in (f"{url}/delete", "/upload", "/share", "/api/v1/predict", "/api/v1/jobs"):
        for headers in (foreign, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}):
            assert site.http.post(path, headers=headers).status_code == 403
    assert site.http.get(f"{url}/updates").status_code == 200
    assert site.http.get(url, headers={"Host": "rebound.invalid"}).status_code == 400
    assert url[3:] not in site.log()

    base = site.url.replace("http", "ws")
    for path, origin in ((url, foreign["Origin"]), (url, "null"), (url[:-1], site.url), ("", None)):
        with (
            pytest.raises(InvalidStatus, match="403"),
            connect(f"{base}{path}/socket", origin=origin, proxy=None),
        ):
            pass
    with connect(f"{base}{url}/socket?after=x", origin=site.url, proxy=None) as own:
        assert [json.loads(frame)["state"] for frame in own][-1] == "done"


def test_a_job_is_created_watched_downloaded_and_deleted(site, score):
    created = site.upload(TABLE, columns=COLUMNS)
    assert created.status_code == 201
    job = created.headers["Location"]
    validate(site.finished(job), schema(site, "Job"))
    rows = site.rows(job)
    assert rows == score(TABLE, "--text-column", "Reiz", "--item-column", "Nr")
    assert [row["text"] for row in site.rows(job, table="regions")] == ["Ja, gut", "gemacht."]

    def download(form):
        return io.BytesIO(site.http.get(f"{job}/download", params={"format": form}).content)

    assert openpyxl.load_workbook(download("xlsx")).active.max_row == len(rows) + 1
    assert len(pl.read_parquet(download("parquet"))) == len(pl.read_ndjson(download("jsonl"))) == 7
    assert site.http.get(f"{job}/download?format=pdf").status_code == 400
    assert site.http.delete(job).status_code == 204
    assert site.http.get(job).status_code == 404


def test_a_job_that_cannot_run_says_why(site):
    two = "a,b\nDogs bark.,It is raining.\nCats purr.,We left.\n"
    assert "Settle it with the role `text` in `columns`" in site.upload(two).json()["error"]
    assert "one of: ms, s" in site.upload(TABLE, units="minutes").json()["error"]
    assert "no factor 'x'" in site.upload(TABLE, intended='{"x": "length"}').json()["error"]
    assert "no role 'txt'" in site.upload(TABLE, columns='{"txt": "Reiz"}').json()["error"]
    for columns, message in (
        ("{", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"text": 1}', "a list"),
    ):
        assert message in site.upload(TABLE, columns=columns).json()["error"]
    assert "field 'file'" in site.http.post("/api/v1/jobs", data={"file": "a"}).json()["error"]
    early, late = (
        site.upload("item,text\n" + "1,Fine.\n" * n + "2,Yes, no.\n") for n in (50, 25_000)
    )
    assert "line 52" in early.json()["error"]
    assert "line 25002" in site.finished(late := late.headers["Location"])["error"]
    assert site.http.get(f"{late}/download").status_code == 409


def test_a_paste_does_not_wait_for_a_table(site):
    table = site.upload("text\n" + "\n".join(sentences(20_000)), predictor="adapter")
    job = table.headers["Location"]
    assert site.predict("Dogs bark.").status_code == 200
    assert site.http.get(job).json()["state"] == "running"
    site.http.delete(job)


def test_a_sites_tiers_are_its_models(tmp_path):
    shutil.copytree(FROZEN / "models-0.2.0/forest", tmp_path / "french/forest")
    with Site(tmp_path) as site:
        site.serve("--model", tmp_path / "french")
        site.wait_for("forest")
        tiers = [
            site.predict(SENTENCES[c], predictor="forest").json()["tier"] for c in ("fr", "de")
        ]
        assert tiers == ["measured", "estimated"]
        page = site.http.post("/", data={"text": SENTENCES["fr"], "predictor": "forest"}).text
        for said in ("French (detected): measured.", ">French</option>", "German (estimated)"):
            assert said in page
        job = site.finished(site.upload(f"text\n{SENTENCES['de']}\n").headers["Location"])
        assert "German (estimated)" in site.http.get(f"{job['page']}/insights").text
