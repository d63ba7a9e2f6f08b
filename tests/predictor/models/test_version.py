import shutil

import pytest

from predictor import DwellmapError, load, predict
from predictor.models import version
from predictor.models.folder import read_manifest
from predictor.options import SHIPPED
from predictor.tables import process_pool


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "adapter", tmp_path / "adapter")


def version_of(folder=SHIPPED / "adapter"):
    return read_manifest(folder).version


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("model.json", b'"forest_share": 0.3', b'"forest_share": 0.4'),
        ("adapter/adapter_config.json", b'"relu"', b'"gelu"'),
        ("adapter/adapter.safetensors", b"\x01\x3c", b"\x01\x3d"),
        ("head.safetensors", b"\x01\x3c", b"\x01\x3d"),
        ("stand-0.npz", b"\x01\x3c", b"\x01\x3d"),
    ],
)
def test_each_file_that_decides_a_number_decides_the_version(folder, name, old, new):
    (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
    assert version_of(folder) != version_of()


def test_line_ends_figures_and_stray_files_do_not(folder):
    for path in folder.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "evaluation.json").unlink()
    (folder / ".DS_Store").write_text("stray")
    assert version_of(folder) == version_of()


@pytest.mark.parametrize(
    ("name", "value"),
    [("table_bytes", lambda: b"other norms"), ("RECIPE", 0), ("_LIBRARIES", "wordfreq")],
)
def test_what_all_models_share_decides_it_too(monkeypatch, name, value):
    before = version_of()
    monkeypatch.setattr(version, "_shared", version._shared.__wrapped__)
    assert version_of() == before
    monkeypatch.setattr(version, name, value)
    assert version_of() != before


def test_a_result_names_its_precision(backbone):
    fast, exact = (predict("Dogs bark.", "en", exact=exact) for exact in (False, True))
    assert fast["words"] != exact["words"]
    assert exact["model"] == f"{version_of()}-fp32" != fast["model"]


def test_a_scoring_process_refuses_any_model_but_the_one_named():
    model = load("forest")
    assert process_pool._same_model(model.options, model.version) is model
    with pytest.raises(DwellmapError, match="not forest-earlier"):
        process_pool._same_model(model.options, "forest-earlier")
