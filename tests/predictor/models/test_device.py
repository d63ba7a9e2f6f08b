"""Cards that fail, played by the CPU."""

from types import SimpleNamespace

import pytest
import torch

from predictor import ModelUnavailableError, Options, load
from predictor.models import adapter, device, gpu
from predictor.tables import process_pool
from predictor.text.prepare import prepare_text
from tests.support.texts import scores

TEXT = prepare_text("Dogs bark at night.", "en").sentences
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def card(monkeypatch):
    """A machine with NVIDIA's driver, whose card runs a kernel until it is given a fault."""
    state, ones = SimpleNamespace(fault=None, kernels=0), torch.ones

    def on_card(*shape, device=None, **options):
        if device is not None and torch.device(device).type == "cuda":
            state.kernels += 1
            if state.fault:
                raise state.fault
            device = None
        return ones(*shape, device=device, **options)

    monkeypatch.setattr(torch, "ones", on_card)
    monkeypatch.setattr(device, "_picked", {})
    for module in (gpu, device):
        monkeypatch.setattr(module, "has_driver", lambda: True)
    return state


def test_a_working_card_is_used_unless_the_cpu_is_chosen(card, monkeypatch):
    monkeypatch.setenv("DWELLMAP_DEVICE", "CPU")
    assert (gpu.has_gpu(), device.pick_device().type, card.kernels) == (False, "cpu", 0)
    monkeypatch.setenv("DWELLMAP_DEVICE", "cuda:1")
    assert device.pick_device() == torch.device("cuda", 1)
    monkeypatch.delenv("DWELLMAP_DEVICE")
    assert gpu.has_gpu()


def test_a_card_that_runs_no_kernel_is_left_and_named(card, caplog, monkeypatch):
    card.fault = RuntimeError(f"{NO_KERNEL}\nFor debugging consider")
    assert (gpu.has_gpu(), device.pick_device().type) == (False, "cpu")
    assert caplog.messages == [f"The GPU cannot be used, so the CPU does the work: {NO_KERNEL}."]
    monkeypatch.setenv("DWELLMAP_DEVICE", "cuda")
    with pytest.raises(ModelUnavailableError, match=r"DWELLMAP_DEVICE is cuda.*no kernel"):
        gpu.has_gpu()


@pytest.mark.parametrize("exact", [False, True])
def test_a_card_too_full_to_load_on_is_left_and_named(card, backbone, caplog, monkeypatch, exact):
    move = torch.nn.Module.to

    def to(module, *place, **more):
        if place and getattr(place[0], "type", None) == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return move(module, *place, **more)

    monkeypatch.setattr(torch.nn.Module, "to", to)
    model = adapter.Predictor(Options(exact=exact))
    assert "the CPU does the work: CUDA out of memory." in caplog.text
    monkeypatch.setenv("DWELLMAP_DEVICE", "cpu")
    on_cpu = adapter.Predictor(Options(exact=exact))
    assert (model.version, model.free_gpu_bytes()) == (on_cpu.version, None)
    assert (scores(model, TEXT) == scores(on_cpu, TEXT)).all()


@pytest.mark.parametrize(("free_gb", "processes"), [(0.5, 1), (7, 3), (70, 8)])
def test_the_process_pool_fits_the_card(monkeypatch, free_gb, processes):
    monkeypatch.setattr(process_pool, "thread_count", lambda: 32)
    monkeypatch.setattr(
        process_pool.psutil, "virtual_memory", lambda: SimpleNamespace(available=10**12)
    )
    model = SimpleNamespace(options=Options(), free_gpu_bytes=lambda: int(free_gb * 1e9))
    assert process_pool.useful_processes(5_000_000, model) == processes


def test_attention_never_runs_through_cudnn(backbone):
    model, allowed = load("adapter", exact=True), []
    with model.network.encoder.model.encoder.register_forward_hook(
        lambda *_: allowed.append(torch.backends.cuda.cudnn_sdp_enabled())
    ):
        scores(model, TEXT)
    assert allowed == [False]
    assert torch.backends.cuda.cudnn_sdp_enabled()
