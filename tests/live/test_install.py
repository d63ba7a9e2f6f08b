import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.site import Site


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_without_the_checkout(tmp_path, source, compiled):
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
    before = set(installed.rglob("*"))

    with Site(tmp_path, PYTHONPATH=str(installed)) as site:
        where = [sys.executable, "-c", "import predictor, webapp; print(predictor, webapp)"]
        found = subprocess.check_output(where, env=site.environment, cwd=tmp_path, text=True)
        assert found.count(str(installed)) == 2
        site.serve()
        for path in ("/", "/model", "/upload", "/static/paste.js", "/static/sample-2x2.csv"):
            assert site.http.get(path).status_code == 200
        assert site.predict("Dogs bark.").json()["model"].startswith("adapter")
    assert set(installed.rglob("*")) == before
