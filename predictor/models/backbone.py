"""Fetches the frozen models that the adapter rests on. They are not ours, so are never shipped."""

import contextlib
import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from predictor.errors import ModelUnavailableError

logger = logging.getLogger(__name__)

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_digests: dict[tuple[Path, int], str] = {}


@dataclass(frozen=True)
class Backbone:
    """A pretrained encoder."""

    ROLE: ClassVar[str] = "backbone"

    source: str
    """A model's name on huggingface.co, or a folder."""
    revision: str | None = None
    download_bytes: int = 0

    def on_disk(self) -> Path | None:
        """The backbone's folder if all of it is here. Never uses the network."""
        from huggingface_hub import try_to_load_from_cache

        if Path(self.source).is_absolute():
            return Path(self.source)
        found = [try_to_load_from_cache(self.source, f, revision=self.revision) for f in _FILES]
        return Path(str(found[0])).parent if all(isinstance(f, str) for f in found) else None

    def fetch(self) -> Path:
        """The backbone's folder, downloaded into the Hugging Face cache the first time."""
        from huggingface_hub import get_session, hf_hub_download, hf_hub_url

        if folder := self.on_disk():
            return self._checked(folder)
        try:
            # One try, to fail at once with no network. The download retries for half a minute.
            get_session().head(hf_hub_url(self.source, _FILES[0]), timeout=10)
            paths = [hf_hub_download(self.source, name, revision=self.revision) for name in _FILES]
        except (OSError, RuntimeError) as error:
            logger.debug("Download failed", exc_info=True)
            raise ModelUnavailableError(
                f"The adapter's {self.ROLE}, {self.source}, could not be downloaded from "
                f"huggingface.co: {_cause(error)}. The forest predictor needs no download."
            ) from error
        return self._checked(Path(paths[0]).parent)

    def _checked(self, folder: Path) -> Path:
        """The folder, once its files have the digests that are pinned.

        The download checks only sizes, and damaged weights would load and give wrong numbers.
        """
        for name, expected in zip(_FILES, _SHA_256.get(self.revision, ()), strict=False):
            if _remembered_digest(folder / name) != expected:
                for file in (folder / each for each in _FILES):
                    with contextlib.suppress(OSError):
                        file.resolve().unlink()
                        file.unlink()
                raise ModelUnavailableError(
                    f"The download of the adapter's {self.ROLE}, {self.source}, is damaged. It has "
                    "been deleted, and the next try downloads it again."
                )
        return folder

    def local_digests(self) -> list[str]:
        """The digests of a folder's files, which have no revision to name them."""
        paths = [Path(self.source, name) for name in _FILES]
        return [_remembered_digest(path) for path in paths if path.is_absolute()]

    def arrived_bytes(self) -> int:
        """How much of the download has arrived."""
        from huggingface_hub import constants

        cached = Path(constants.HF_HUB_CACHE, "--".join(["models", *self.source.split("/")]))
        arrived = 0
        for blob in cached.glob("blobs/*"):
            with contextlib.suppress(FileNotFoundError):  # Renamed as it completes.
                arrived += blob.stat().st_size
        return min(arrived, self.download_bytes)


class CausalBackbone(Backbone):
    """A pretrained language model of GPT-2's architecture."""

    ROLE = "language model"


def backbones_of(settings: dict[str, Any]) -> list[Backbone]:
    """The pretrained models that a model's settings name."""
    kinds = {"backbone": Backbone, "language_model": CausalBackbone}
    return [kind(**settings[name]) for name, kind in kinds.items() if name in settings]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remembered_digest(path: Path) -> str:
    """A file's digest, worked out again only when the file has changed."""
    key = path, path.stat().st_mtime_ns
    if key not in _digests:
        _digests[key] = file_digest(path)
    return _digests[key]


def _cause(error: Exception) -> str:
    """A failure's cause, in words that are safe on a public page.

    The error itself may name paths and proxies.
    """
    if response := getattr(getattr(error, "response", None), "status_code", None):
        return f"it answered with status {response}"
    if isinstance(error, OSError) and error.errno and error.strerror:
        return error.strerror.lower()
    if "broken" in str(error).lower() or "consistency" in str(error).lower():
        return "the download was interrupted"
    return "there is no network connection to it"


XLM_R = Backbone(
    "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", 1_124_664_985
)
DISTILGPT2 = CausalBackbone(
    "distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa", 354_180_431
)

_SHA_256 = {
    XLM_R.revision: (
        "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
        "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    ),
    DISTILGPT2.revision: (
        "4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a",
        "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
        "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
    ),
}
"""The digest of each of _FILES, by revision."""
