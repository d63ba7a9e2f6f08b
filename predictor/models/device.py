"""Where torch runs, and in what precision it trains."""

import logging
import threading

import torch

from predictor.errors import ModelUnavailableError
from predictor.models.device_choice import device_setting, has_driver

logger = logging.getLogger(__name__)

_picking = threading.Lock()
_picked: dict[str, torch.device] = {}
"""The device in use, by the value of DWELLMAP_DEVICE."""


def pick_device() -> torch.device:
    """The card that DWELLMAP_DEVICE names, or by default any that works, or else the CPU."""
    chosen = device_setting()
    with _picking:
        if chosen not in _picked:
            _picked[chosen] = _working_device(chosen)
        return _picked[chosen]


def fall_back(error: Exception) -> torch.device:
    """The CPU, from now on, after the card has failed. An error if the user asked for the card."""
    chosen, cause = device_setting(), str(error).partition("\n")[0][:120].rstrip(". ")
    if chosen != "auto":
        raise ModelUnavailableError(
            f"DWELLMAP_DEVICE is {chosen}, but that GPU cannot be used: {cause}."
        ) from error
    logger.warning("The GPU cannot be used, so the CPU does the work: %s.", cause)
    _picked[chosen] = torch.device("cpu")
    return _picked[chosen]


def _working_device(chosen: str) -> torch.device:
    if chosen == "cpu" or (chosen == "auto" and not (has_driver() or torch.cuda.is_available())):
        return torch.device("cpu")
    card = torch.device("cuda" if chosen == "auto" else chosen)
    try:
        # A card that is too old for this build of torch is "available", but runs no kernel.
        probe = torch.ones(8, 8, device=card)
        (probe @ probe).sum().item()
    except (RuntimeError, AssertionError) as error:  # A build without CUDA asserts.
        return fall_back(error)
    return card


def mixed_precision(device: torch.device) -> torch.autocast:
    """An autocast to bfloat16 where the hardware has it.

    Elsewhere it is emulated, and slower than float32.
    """
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
