"""Typed readers for settings from the environment. A bad value stops start-up."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from predictor import InputError


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not 0 < int(value) <= 10**9:
        raise InputError(f"{name} must be a whole number above zero, not {value!r}.")
    return int(value)


def url(name: str, *schemes: str) -> str:
    value = text(name)
    if value and value.partition("://")[0] not in schemes:
        # The value is not repeated, as it may hold a password.
        raise InputError(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    return value


def data_folder(name: str) -> Path:
    folder = Path(text(name) or platformdirs.user_data_dir("dwellmap", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(path: Path) -> Path:
    """Create the file, if it is new, so that only its owner can read it."""
    path.touch(mode=0o600)
    return path


def generated_secret(path: Path) -> str:
    with FileLock(path.with_suffix(".lock")):
        if not private_file(path).read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
