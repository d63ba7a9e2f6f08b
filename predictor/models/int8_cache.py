"""The int8 models in the user's cache folder. Each is derived from a torch model on first use."""

import contextlib
import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import onnxruntime
import platformdirs
from filelock import FileLock

from predictor.errors import ModelUnavailableError
from predictor.models.backbone import file_digest
from predictor.runtime.processes import start_module

logger = logging.getLogger(__name__)

Opened = TypeVar("Opened")

_REFUSED = 3
"""The status with which an export ends when the last line that it printed is for the user."""
_CHECKSUMS = "checksums"
_OTHERS_KEPT = 3


@dataclass(frozen=True)
class Int8Cache(Generic[Opened]):
    """The int8 models of one kind."""

    kind: str
    exporter: str
    """The module that writes one, given the torch model's folder and a new folder."""
    open: Callable[[Path], Opened]

    def folder(self, version: str) -> Path:
        """The folder where a version's int8 model is, or will be."""
        root = os.environ.get("DWELLMAP_CACHE_DIR") or platformdirs.user_cache_dir(
            "dwellmap", False
        )
        digest = hashlib.sha256(f"{version} {onnxruntime.__version__}".encode()).hexdigest()
        return Path(root).expanduser() / f"{self.kind}-{digest[:16]}"

    def load(self, version: str, source: Callable[[], Path]) -> Opened:
        """The int8 model, which is built from `source` if it is missing or damaged.

        Processes that start together build it once.
        """
        folder = self.folder(version)
        if model := self._opened(folder):
            with contextlib.suppress(OSError):  # The cache may be read-only.
                os.utime(folder)
            return model
        trained = source()
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if model := self._opened(folder):
                    return model
                self._make_room(folder)
                with tempfile.TemporaryDirectory(prefix=folder.name, dir=folder.parent) as scratch:
                    _export(self.exporter, trained, draft := Path(scratch, "draft"))
                    (draft / _CHECKSUMS).write_bytes(_checksums(draft, folder.name))
                    draft.rename(folder)
        except OSError as error:
            raise ModelUnavailableError(_unwritable(error)) from error
        return self.open(folder)

    def _make_room(self, folder: Path) -> None:
        if folder.exists():
            logger.warning("The adapter's cached int8 model is damaged, and is built again.")
        for stale in folder.parent.glob(f"{folder.name}*/"):
            shutil.rmtree(stale)
        by_use = sorted(folder.parent.glob(f"{self.kind}-*/"), key=os.path.getmtime, reverse=True)
        for unused in by_use[_OTHERS_KEPT:]:
            shutil.rmtree(unused, ignore_errors=True)

    def _opened(self, folder: Path) -> Opened | None:
        """The cached model, if it is as it was built. Damaged weights would load without error."""
        try:
            is_whole = (folder / _CHECKSUMS).read_bytes() == _checksums(folder, folder.name)
            return self.open(folder) if is_whole else None
        except Exception:  # Neither tokenizers' errors nor ONNX Runtime's have a narrower base.
            return None


def run_exporter(export: Callable[[Path, Path], None]) -> None:
    """The main program of an exporter."""
    try:
        export(*map(Path, sys.argv[1:]))
    except (ModelUnavailableError, OSError) as error:
        print(_unwritable(error) if isinstance(error, OSError) else error, file=sys.stderr)
        sys.exit(_REFUSED)


def _unwritable(error: OSError) -> str:
    cause = (error.strerror or "the disk may be full").lower()
    return f"The adapter's int8 model cannot be saved in DWELLMAP_CACHE_DIR: {cause}."


def _checksums(folder: Path, built_for: str) -> bytes:
    files = [path for kind in ("onnx", "npy", "json") for path in sorted(folder.glob(f"*.{kind}"))]
    return " ".join([built_for, *map(file_digest, files)]).encode()


def _export(exporter: str, model: Path, out: Path) -> None:
    """Build the int8 model in a process of its own, which takes torch's memory with it."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    on_cpu = {"DWELLMAP_DEVICE": "cpu"}
    with start_module(exporter, model, out, environment=on_cpu, **streams) as child:
        try:
            said = child.communicate()[1].decode(errors="replace")
        finally:
            child.kill()
    if child.returncode == _REFUSED:
        raise ModelUnavailableError(said.splitlines()[-1])
    if child.returncode:
        raise ModelUnavailableError(
            "The adapter's int8 model could not be built. `--exact` scores without it."
        ) from ChildProcessError(said[-2000:])
