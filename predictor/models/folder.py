"""A trained predictor on disk: `model.json` beside files that hold only numbers."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from predictor.errors import ModelUnavailableError
from predictor.features.matrix import FEATURES
from predictor.models.measures import Level, Margin
from predictor.models.version import model_version, weight_files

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
    """Worked out from the files as they are now."""
    trained_as: str = ""
    """The version that the release which trained it gave it."""

    def level(self, language: str) -> Level:
        return self.levels[self.reported.get(language, USUAL)]


def feature_columns(names: list[str]) -> list[int]:
    """A model finds its features by name, so that later releases may add others."""
    return [FEATURES.index(name) for name in names]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write `model.json`. Call last, as the version covers the folder's other files."""
    contents = asdict(manifest)
    del contents["version"], contents["trained_as"]
    contents = {"format": FORMAT, **contents, "version": model_version(folder, contents)}
    (folder / MANIFEST).write_text(json.dumps(contents, indent=1) + "\n", "utf-8")


def folder_stamp(folder: Path) -> object:
    """A value that changes when the model's files do, and is quick to get."""
    try:
        files = [path.stat() for path in (folder / MANIFEST, *weight_files(folder))]
    except OSError:
        return None
    return [(file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in files]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        contents = json.loads(path.read_text("utf-8"))
        if contents.pop("format") > FORMAT:
            raise ModelUnavailableError(f"{folder} was trained by a newer Dwellmap. Upgrade it.")
        trained_as = contents.pop("version", "")
        version = model_version(folder, contents)
        contents["levels"] = {
            key: Level(level["offset"], level["slope"], [Margin(**m) for m in level["margins"]])
            for key, level in contents["levels"].items()
        }
        return Manifest(**contents, version=version, trained_as=trained_as)
    except FileNotFoundError:
        raise ModelUnavailableError(
            f"There is no {folder.name} model in {folder.parent}. "
            "Name a folder that `dwellmap train --out` wrote, and a predictor that it holds."
        ) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailableError(f"{path} is damaged: {error!r}") from error
