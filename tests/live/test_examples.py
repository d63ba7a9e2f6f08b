"""The manual's examples run as they are written, and so do those of an earlier release."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.support.needs import FROZEN, ROOT, program

PAGES = [
    FROZEN / "examples-0.2.0.md",
    ROOT / "README.md",
    *(ROOT / f"docs/{name}.md" for name in ("api", "python", "tables", "design-to-r")),
]
UPGRADE_STEPS = {"webapp/static/sample-2x2.csv": "static/sample-2x2.csv"}


def examples(page):
    text = page.read_text("utf-8")
    for old, new in UPGRADE_STEPS.items():
        text = text.replace(old, new) if page.parent == FROZEN else text
    blocks = re.findall(r"(?ms)^ *```(sh|python)\n(.*?)^ *```", text)
    return [(kind, code) for kind, code in blocks if "./run test" not in code]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The present folder, with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "static", "static")
    items = pd.DataFrame({"item": [1, 2], "stimulus": ["Dogs bark.", "Cats purr loudly."]})
    items.to_csv("items.csv", index=False)
    items.to_excel("items.xlsx", index=False)
    Path("report.txt").write_text("Die Kinder lesen ein Buch.\n")
    return items


def run_line(line, site):
    """Run one line of shell, and check what it gave."""
    line = line.replace("./run", "dwellmap").replace(".venv/bin/", "")
    line = line.replace("http://127.0.0.1:8000", site.url).replace("curl", "curl --noproxy '*'")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output(line, shell=True, env=os.environ | path, text=True)
    if "/jobs" in line:
        assert len(site.rows(f"/api/v1/jobs/{json.loads(printed)['id']}")) == 5
    elif " score " in line:
        assert pd.read_csv("scored.csv").pred_trt_ms.between(100, 1500).all()
        Path("scored.csv").unlink()
    else:
        assert re.findall(r"text.: .([\w.]+)", printed) == ["Dogs", "bark."]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, site, folder):
    program("curl")
    found, names = examples(page), {"frame": folder}
    assert found
    for kind, code in found:
        if kind == "python":
            exec(code, names)
        else:
            for line in code.strip().splitlines():
                run_line(line.strip(), site)
    if "scored" in names:
        assert list(names["scored"].word) == ["Dogs", "bark.", "Cats", "purr", "loudly."]
