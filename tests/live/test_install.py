import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.pages import coloured, paste
from tests.support.site import Site


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_without_the_checkout(tmp_path, source, int8_model, page):
    """The dependencies are this environment's; Dwellmap itself comes from the package."""

    def pip(*arguments):
        options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
        subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)

    if source == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("This is not a git checkout.")
    installed = tmp_path / "installed"
    pip("install", "--target", installed, package)
    assert (installed / "bin" / "dwellmap").exists()
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {
        "bin",
        "dwellmap",
        "predictor",
        "webapp",
    }
    assert not list(installed.rglob("*bench*"))
    before = set(installed.rglob("*"))

    with Site(tmp_path, PYTHONPATH=str(installed)) as site:
        where = [sys.executable, "-c", "import predictor, webapp; print(predictor, webapp)"]
        found = subprocess.check_output(where, env=site.environment, cwd=tmp_path, text=True)
        assert found.count(str(installed)) == 2
        site.serve()
        for path in ("/", "/model", "/upload", "/static/paste.js", "/static/sample-2x2.csv"):
            assert site.http.get(path).status_code == 200
        assert site.predict("Dogs bark.").json()["model"].startswith("adapter")
        page.goto(site.url)
        paste(page, "A phosphorescent dog.")
        assert [word for word, _ in coloured(page)] == ["A", "phosphorescent", "dog."]
        styles = page.eval_on_selector_all(
            "#heatmap .word",
            "all => all.map(getComputedStyle).map(its => [its.background, its.fontFamily])",
        )
        assert len({colour for colour, font in styles if "Charter" in font}) == 3
    assert set(installed.rglob("*")) == before
