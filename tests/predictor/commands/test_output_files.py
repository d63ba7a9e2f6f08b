"""`score` writes no file over another that matters."""

import stat
import subprocess
import sys

import pytest

from predictor.tables.insights import TABLES

DESIGN = (
    "item,condition,text,rt\n1,a,The dog | ran.,900\n1,b,The elephant | ran.,1200\n"
    "2,a,A cat | sat.,700\n2,b,A cat | slept well.,slow\n"
)


@pytest.fixture
def run(command, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(DESIGN, "x.csv")
    return lambda *options: command("score", "--predictor", "forest", "--language", "en", *options)


@pytest.mark.parametrize("out", ["ins/texts.csv", "ins/../ins/Fit.CSV", "link/regions.csv"])
def test_a_summary_never_replaces_the_scored_rows(run, tmp_path, out):
    (tmp_path / "ins").mkdir()
    (tmp_path / "link").symlink_to("ins")
    status, _, errors = run("x.csv", "-o", out, "--insights", "ins")
    assert (status, "would replace the scored rows" in errors) == (1, True)
    assert list((tmp_path / "ins").iterdir()) == []


def test_a_summary_never_replaces_the_input(run, write):
    given = write(DESIGN, "texts.csv")
    assert "would replace the input" in run(given, "--insights", ".")[2]
    assert given.read_text() == DESIGN


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x.csv --insights . > texts.csv", "would replace the scored rows"),
        ("- -o x.csv < x.csv", "is the input"),
        ("x.csv >> x.csv", "is the input"),
    ],
)
def test_redirected_streams_are_files_too(run, tmp_path, line, message):
    score = f"{sys.executable} -m webapp score --predictor forest {line}"
    ran = subprocess.run(score, shell=True, capture_output=True, text=True)
    assert (ran.returncode, message in ran.stderr) == (1, True)
    assert (tmp_path / "x.csv").read_text() == DESIGN


def test_an_earlier_runs_summaries_go_and_other_files_stay(run, write, tmp_path):
    assert run("x.csv", "-o", "ins/scored.csv", "--insights", "ins")[0] == 0
    for name, header in TABLES.items():
        assert (tmp_path / f"ins/{name}.csv").read_text("utf-8-sig").startswith(header)
    assert len(list((tmp_path / "ins").iterdir())) == len(TABLES) + 1
    write("my,own\n", "ins/fit.csv")
    assert run(write("text\nDogs bark.\n"), "--insights", "ins")[0] == 0
    left = {path.stem for path in (tmp_path / "ins").iterdir()}
    assert left == {"scored", "fit", "reading", "checks", "texts", "languages", "slowest-words"}


def test_a_private_output_stays_private(run, write):
    (out := write("earlier", "out.csv")).chmod(0o600)
    assert run("x.csv", "-o", out)[0] == 0
    assert (stat.S_IMODE(out.stat().st_mode), "pred_trt_ms" in out.read_text()) == (0o600, True)
