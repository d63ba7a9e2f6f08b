"""A made-up measure and made-up features, each added to a copy of the source as one entry."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from predictor import ModelUnavailableError, load
from tests.support import tiny
from tests.support.needs import ROOT
from tests.support.pages import coloured, heats, paste
from tests.support.site import Site
from tests.support.stored import restore

ENTRIES = {
    "measures.py": (
        "]\nMEASURES = ",
        """Measure("ponder_ms", "Pondering", "ms", LOG, "PonderAvg", interval=True,
            scale=Scale("ponder", "Pondering", "The warmer, the deeper.", (100, 200, 500))),""",
    ),
    "features/lexical.py": (
        "]\nLEXICAL_FEATURES = ",
        'WordFeatures(("has_w",), "spelling", lambda word: ["w" in word.letters.lower()]),',
    ),
    "features/contextual.py": (
        '    ContextFeatures(("mentions",)',
        'ContextFeatures(("odd_place",), "rhythm", lambda context: [context.place % 2]),',
    ),
}
TEXT = "The old saw was new and the dog was old."
HAS_W = np.array(["w" in word for word in TEXT.split()])


@pytest.fixture(scope="module")
def added(tmp_path_factory, tiny_backbone, tiny_language_model):
    """The changed source, and both predictors trained with it on data that the entries explain."""
    folder = tmp_path_factory.mktemp("added")
    for part in ("predictor", "webapp", "static", "templates"):
        shutil.copytree(ROOT / part, folder / "source" / part)
    for name, (before, entry) in ENTRIES.items():
        path = folder / "source/predictor" / name
        assert path.read_text("utf-8").count(before) == 1
        path.write_text(path.read_text("utf-8").replace(before, f"{entry}\n{before}"), "utf-8")

    table = tiny.corpus(texts=200)
    has_w = table.word.str.lower().str.contains("w")
    table["PonderAvg"] = np.where(has_w, 400, 150) * np.random.default_rng(0).lognormal(
        0, 0.05, 2000
    )
    table["TRTAvg"] *= np.where(has_w, 1.6, 1) * np.where(table.pos % 2, 1.3, 1)
    table.to_csv(folder / "lab.csv", index=False)
    program = (
        "import sys; from predictor.training import adapter_learner as it; import webapp.cli;"
        "from predictor.models.backbone import Backbone, CausalBackbone;"
        f"it.BACKBONE, it.LANGUAGE_MODEL = {tiny_backbone!r}, {tiny_language_model!r};"
        "sys.exit(webapp.cli.main())"
    )
    training = ["train", "--data", "../lab.csv", "--out", "../models"]
    subprocess.run([sys.executable, "-c", program, *training], cwd=folder / "source", check=True)
    return SimpleNamespace(source=str(folder / "source"), models=folder / "models")


@pytest.fixture(scope="module")
def site(added, tmp_path_factory):
    """The changed site with the new models, on a database from before the change."""
    folder = tmp_path_factory.mktemp("site")
    settings = {"PYTHONPATH": added.source, "DWELLMAP_MODEL_DIR": str(added.models)}
    earlier = restore("0.2.0", folder)
    with Site(folder, **settings) as running:
        running.ready()
        running.earlier = earlier
        yield running


@pytest.mark.parametrize("predictor", ["adapter", "forest"])
def test_they_are_trained_stored_served_and_downloaded(added, site, predictor):
    manifest = json.loads((added.models / predictor / "model.json").read_text())
    assert manifest["measures"][-1] == manifest["intervals"][-1] == "ponder_ms"
    assert {"has_w", "odd_place"} < set(manifest["features"])

    words = site.predict(TEXT, predictor=predictor, language="en").json()["words"]
    times = [word["ponder_ms"] for word in words]
    np.testing.assert_allclose(times, np.where(HAS_W, 400, 150), rtol=0.15)
    assert all(w["ponder_low_ms"] < w["ponder_ms"] < w["ponder_high_ms"] for w in words)

    job = site.upload(f"text\n{TEXT}\n", predictor=predictor, language="en").headers["Location"]
    assert [float(row["pred_ponder_ms"]) for row in site.rows(job)] == times
    described = site.http.get("/api/v1/openapi.json").json()["components"]["schemas"]["Word"]
    assert list(described["properties"]) == list(words[0])


def test_each_feature_is_explained_under_its_own_group(site):
    def largest(word):
        groups = site.http.post("/why", json={"text": TEXT, "word": word}).json()["groups"]
        return [name for name in sorted(groups, key=groups.get, reverse=True) if groups[name] > 15]

    assert largest(2)[0] == "spelling"  # "saw", at an even place.
    assert largest(5)[0] == "rhythm"  # "and", at an odd one.


def test_the_page_offers_the_new_scale(site, page):
    page.goto(site.url)
    paste(page, TEXT)
    coloured(page)
    page.get_by_role("radio", name="Pondering").check()
    assert [heat > 0.5 for _, heat in heats(page)] == list(HAS_W)
    expect(page.locator(".legend:not([hidden])")).to_contain_text("500+ ms")


def test_earlier_results_and_models_are_undisturbed(added, site):
    earlier = site.earlier
    assert site.http.get(f"{earlier['job']}/download").text == earlier["downloads"][""]
    assert site.http.get(earlier["paste"]).status_code == 200
    program = (
        "import json, predictor; print(json.dumps(predictor.load('forest').predict('A dog.')))"
    )
    by_shipped = subprocess.check_output([sys.executable, "-c", program], cwd=added.source)
    lacking = dict.fromkeys(["ponder_ms", "ponder_low_ms", "ponder_high_ms"])
    usual = load("forest").predict("A dog.")
    assert json.loads(by_shipped) == usual | {"words": [word | lacking for word in usual["words"]]}


def test_a_release_without_the_entries_says_that_the_model_is_newer(added):
    with pytest.raises(ModelUnavailableError, match=r"newer Dwellmap.*has no 'has_w'"):
        load("forest", added.models)
