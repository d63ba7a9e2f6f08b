"""A trained predictor on disk: `model.json` beside files that hold only numbers."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from predictor.errors import ModelUnavailableError
from predictor.features.matrix import FEATURES
from predictor.models.measures import Level, Margin

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "weights"
MANIFEST = "model.json"
USUAL = "usual"
"""The key of the level for languages that have none of their own."""


def level_key(corpus: str, language: str) -> str:
    return f"{corpus}/{language}"


@dataclass(frozen=True)
class Manifest:
    features: list[str]
    levels: dict[str, Level]
    """By `level_key`, and USUAL."""
    reported: dict[str, str]
    """The key of the level that each language is reported on."""
    settings: dict[str, Any]
    version: str = ""
    """The predictor's name and a digest of the folder."""

    def level(self, language: str) -> Level:
        return self.levels[self.reported.get(language, USUAL)]


def feature_columns(names: list[str]) -> list[int]:
    """A model finds its features by name, so that later releases may add others."""
    return [FEATURES.index(name) for name in names]


def write_manifest(folder: Path, predictor: str, manifest: Manifest) -> None:
    """Call last, as the version is a digest of what the folder holds."""
    contents = asdict(manifest)
    digest = hashlib.sha256(json.dumps(contents).encode())
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        digest.update(path.read_bytes())
    contents = {"format": FORMAT, **contents, "version": f"{predictor}-{digest.hexdigest()[:8]}"}
    (folder / MANIFEST).write_text(json.dumps(contents, indent=1) + "\n", "utf-8")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        contents = json.loads(path.read_text("utf-8"))
        if contents.pop("format") > FORMAT:
            raise ModelUnavailableError(f"{folder} was trained by a newer Dwellmap. Upgrade it.")
        contents["levels"] = {
            key: Level(level["offset"], level["slope"], [Margin(**m) for m in level["margins"]])
            for key, level in contents["levels"].items()
        }
        return Manifest(**contents)
    except FileNotFoundError:
        raise ModelUnavailableError(
            f"There is no {folder.name} model in {folder.parent}. "
            "Name a folder that `dwellmap train --out` wrote, and a predictor that it holds."
        ) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailableError(f"{path} is damaged: {error!r}") from error
