"""The device that the user asks for, and whether the machine has a GPU driver."""

import ctypes.util
import os
import re
from functools import cache

from predictor.errors import InputError


def device_setting() -> str:
    """The value of DWELLMAP_DEVICE: `auto`, `cpu`, `cuda` or a numbered card."""
    chosen = os.environ.get("DWELLMAP_DEVICE", "").strip().lower() or "auto"
    if not re.fullmatch("auto|cpu|cuda(:1?[0-9])?", chosen):
        raise InputError(
            f"DWELLMAP_DEVICE must be auto, cpu, cuda or a card like cuda:1, not {chosen!r}."
        )
    return chosen


@cache
def has_driver() -> bool:
    return any(map(ctypes.util.find_library, ("cuda", "nvcuda")))
