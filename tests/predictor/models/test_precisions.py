"""The adapter's faster forms against the model that they are derived from."""

import filecmp
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from predictor import ModelUnavailableError, Options, load
from predictor.measures import CORE_MEASURES
from predictor.models import adapter, export, int8, int8_cache
from predictor.models.gpu import has_gpu
from predictor.models.network import Network
from predictor.options import SHIPPED
from predictor.text.prepare import prepare_text
from tests.support.texts import SENTENCES, scores, sentences

needs_gpu = pytest.mark.skipif(not has_gpu(), reason="There is no CUDA device.")
on_cpu_only = pytest.mark.skipif(has_gpu(), reason="With a GPU nothing is compiled.")


@pytest.fixture(scope="module")
def text(backbone):
    texts = [*SENTENCES.values(), "Dogs", "cat " * 150, " ".join(sentences(30))]
    return [sentence for text in texts for sentence in prepare_text(text).sentences]


def differences(found, wanted):
    return np.abs(found / wanted - 1)[:, : len(CORE_MEASURES)]


def test_the_int8_model_is_within_a_hundredth_on_average(text):
    apart = differences(*(scores(load("adapter", None, exact), text) for exact in (False, True)))
    assert 0 < apart.mean(0).max() < 0.01
    assert apart.max() < 0.08


@on_cpu_only
def test_on_a_cpu_the_batch_changes_nothing_and_torch_stays_out(text):
    model = load("adapter")
    assert (
        differences(scores(model, text), np.vstack([scores(model, [s]) for s in text])).max()
        < 0.001
    )
    program = (
        "import sys, predictor; predictor.predict('Dogs bark.'); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_a_form_that_disagrees_is_refused(backbone, tmp_path, monkeypatch):
    monkeypatch.setenv("DWELLMAP_DEVICE", "cpu")
    monkeypatch.setattr(export, "write_int8", lambda *_: None)
    wrong = type(
        "Wrong", (), {"begin": lambda _, s, features: lambda: np.zeros((len(features), 1))}
    )
    monkeypatch.setattr(int8, "Int8Network", lambda _: wrong())
    with pytest.raises(ModelUnavailableError, match="differs from the model by"):
        export.export(SHIPPED / "adapter", tmp_path / "out")
    shutil.rmtree(tmp_path / "out")


@on_cpu_only
@pytest.mark.parametrize("name", [int8.NETWORK, int8.EMBEDDINGS, "checksums"])
def test_a_damaged_cache_is_built_again(text, tmp_path, monkeypatch, caplog, name):
    model = load("adapter")
    whole = int8.NETWORKS.folder(model.manifest.version)
    monkeypatch.setenv("DWELLMAP_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(int8_cache, "_export", lambda _, __, out: shutil.copytree(whole, out))
    damaged = shutil.copytree(whole, int8.NETWORKS.folder(model.manifest.version))
    with (damaged / name).open("r+b") as file:
        file.seek(min(2_000_000, (whole / name).stat().st_size // 2))
        file.write(bytes(1_000_000))
    assert (scores(adapter.Predictor(model.options), text) == scores(model, text)).all()
    assert filecmp.cmp(damaged / name, whole / name, shallow=False)
    assert "is damaged" in caplog.text
    shutil.rmtree(damaged)


@on_cpu_only
def test_a_cache_that_cannot_be_written_is_named(backbone, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DWELLMAP_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(ModelUnavailableError, match="DWELLMAP_CACHE_DIR"):
        adapter.Predictor(Options())


def test_running_out_of_memory_halves_the_batch(text, monkeypatch):
    model = load("adapter", exact=True)
    network, features = (
        Network(model.network.encoder, model.network.head),
        adapter.network_inputs(model.normalised(text)[0], None, model.language_model.width),
    )
    wanted, forward, room = network.begin(text, features)(), network.encoder.forward, [300]

    def cramped(batch):
        if batch.piece_ids.size > room[0]:
            raise torch.OutOfMemoryError
        return forward(batch)

    monkeypatch.setattr(network.encoder, "forward", cramped)
    np.testing.assert_allclose(network.begin(text, features)(), wanted, atol=1e-4)
    assert network.batch_pieces == 256
    room[0] = 0
    with pytest.raises(torch.OutOfMemoryError):
        network.begin(text, features)()


def test_half_precision_is_within_half_a_percent(text):
    """On a CPU, which checks the types and ranges that a GPU would meet."""
    model, few = adapter.Predictor(Options(exact=True)), text[:12]
    wanted = scores(model, few)
    model.network = Network.load(model.options.folder, model.manifest, half=True)
    assert 0 < differences(scores(model, few), wanted).max() < 0.005


@needs_gpu
@pytest.mark.parametrize("exact", [True, False])
def test_cuda_agrees_with_the_cpu_in_any_batch(text, monkeypatch, exact):
    on_cuda = adapter.Predictor(Options(exact=exact))
    weights = next(on_cuda.network.encoder.parameters())
    assert (weights.is_cuda, weights.dtype) == (True, torch.float32 if exact else torch.float16)
    monkeypatch.setenv("DWELLMAP_DEVICE", "cpu")
    wanted = scores(adapter.Predictor(Options(exact=True)), text)
    together, alone = scores(on_cuda, text), np.vstack([scores(on_cuda, [s]) for s in text])
    assert differences(together, wanted).mean(0).max() < 0.01
    assert differences(together, alone).max() < 0.005
