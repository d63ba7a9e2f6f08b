"""A trained predictor on disk: `model.json`, which describes it, beside files of numbers."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from predictor.errors import InputError, ModelUnavailableError
from predictor.features.matrix import FEATURES
from predictor.languages import LANGUAGES, Tier
from predictor.measures import MEASURES
from predictor.models.calibration import USUAL, Calibration, Margin, group_key, key_parts
from predictor.models.version import model_version, weight_files
from predictor.options import MANIFEST, NATIVE, READERS

FORMAT = 3


@dataclass(frozen=True)
class Manifest:
    """What a model predicts, from what, for whom, and on which scale."""

    measures: list[str]
    """The measures, in the order of the predictor's outputs."""
    features: list[str]
    """The features, in the order of its inputs."""
    calibrations: dict[str, Calibration]
    """The calibration of each corpus, language and group, by its `calibration_key`, and USUAL."""
    reported: dict[str, str]
    """The key of the calibration that each `group_key` is reported on."""
    tiers: dict[str, Tier]
    """The tier of each language that the training data had."""
    settings: dict[str, Any]
    corrections: list[list[str]] = field(default_factory=list)
    """For each stage that is added to the predictor's outputs, the `group_key`s that it is for."""
    version: str = ""
    """The version of the files as they are now."""
    trained_as: str = ""
    """The version that the release which trained it gave it."""

    @property
    def intervals(self) -> list[str]:
        """The measures that have a prediction interval."""
        return list(self.calibrations[USUAL].margins)

    @property
    def readers(self) -> dict[str, list[str]]:
        """The groups whose reading it predicts, each with the languages in which it does."""
        groups = {
            group: [c for c in LANGUAGES if group == NATIVE or group_key(c, group) in self.reported]
            for group in READERS
        }
        return {group: codes for group, codes in groups.items() if codes}

    def check_readers(self, readers: str, language: str = "") -> None:
        """Refuse a group that the model lacks in this language, or without one, in all."""
        codes = self.readers.get(readers, []) if readers != NATIVE else [language]
        if not codes or (language and language not in codes):
            others = [
                f"{group} for {' and '.join(LANGUAGES[code].name for code in its)}"
                for group, its in self.readers.items()
                if group != NATIVE
            ]
            where = f" of {LANGUAGES[language].name}" if language else ""
            raise InputError(
                f"The model has no {readers} readers{where}. "
                f"It has: {'; '.join([f'{NATIVE} for every language', *others])}."
            )

    def calibration(self, language: str, readers: str = NATIVE) -> Calibration:
        """The calibration that a group is reported on. One that has none gets the natives'."""
        key = self.reported.get(group_key(language, readers)) or self.reported.get(language, USUAL)
        return self.calibrations[key]

    def tier(self, language: str) -> Tier:
        return self.tiers.get(language, "estimated")


def tiers_of(calibrated: Iterable[str], reported: Iterable[str]) -> dict[str, Tier]:
    """The tiers of a model with these calibrations' keys, which reports these languages in ms."""
    recorded = sorted({key_parts(key)[1] for key in calibrated if key != USUAL})
    return {code: "measured" if code in reported else "relative" for code in recorded}


def folder_stamp(folder: Path) -> object:
    """A value that changes when the model's files do, and is quick to get."""
    try:
        files = [path.stat() for path in (folder / MANIFEST, *weight_files(folder))]
    except OSError:
        return None
    return [(file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in files]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write `model.json`. Call last, as the version covers the folder's other files."""
    contents: dict[str, Any] = {
        "format": FORMAT,
        "measures": manifest.measures,
        "intervals": manifest.intervals,
        "readers": list(manifest.readers),
        "tiers": manifest.tiers,
        "features": manifest.features,
        "levels": {
            key: {
                "offset": [it.offset[name] for name in manifest.measures],
                "slope": [it.slope[name] for name in manifest.measures],
                "margins": [asdict(it.margins[name]) for name in manifest.intervals],
                **({"recorded": it.recorded} if it.recorded else {}),
            }
            for key, it in manifest.calibrations.items()
        },
        "reported": manifest.reported,
        "settings": manifest.settings,
        "corrections": manifest.corrections,
    }
    contents["version"] = manifest.trained_as or _version(folder, contents)
    (folder / MANIFEST).write_text(json.dumps(contents, indent=1) + "\n", "utf-8")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    newer = f"{folder} was trained by a newer Dwellmap. Upgrade it."
    try:
        contents = json.loads(path.read_text("utf-8"))
        if contents["format"] > FORMAT:
            raise ModelUnavailableError(newer)
        contents = _implied(contents) | contents
        if unknown := {*contents["measures"]} - {*MEASURES} | {*contents["features"]} - {*FEATURES}:
            raise ModelUnavailableError(f"{newer} This one has no {min(unknown)!r}.")
        return _manifest(contents, _version(folder, contents))
    except FileNotFoundError:
        raise ModelUnavailableError(
            f"There is no {folder.name} model in {folder.parent}. "
            "Name a folder that `dwellmap train --out` wrote, and a predictor that it holds."
        ) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelUnavailableError(f"{path} is damaged: {error!r}") from error


def _manifest(contents: dict[str, Any], version: str) -> Manifest:
    def calibration(stored: dict[str, Any]) -> Calibration:
        offset, slope = (
            dict(zip(contents["measures"], stored[part], strict=True))
            for part in ("offset", "slope")
        )
        named = zip(contents["intervals"], stored["margins"], strict=True)
        margins = {name: Margin(**margin) for name, margin in named}
        return Calibration(offset, slope, margins, tuple(stored.get("recorded", ())))

    named = ("measures", "features", "reported", "tiers", "settings", "corrections")
    return Manifest(
        **{name: contents[name] for name in named},
        calibrations={key: calibration(stored) for key, stored in contents["levels"].items()},
        version=version,
        trained_as=contents.get("version", ""),
    )


def _implied(contents: dict[str, Any]) -> dict[str, Any]:
    """What a folder of an earlier format leaves unsaid."""
    return {
        "measures": ["ffd_ms", "ffd_sd_ms", "trt_ms", "trt_sd_ms", "fix_prob"],
        "intervals": ["ffd_ms", "trt_ms"],
        "readers": [NATIVE],
        "corrections": [],
        "tiers": tiers_of(contents["levels"], contents["reported"]),
    }


def _version(folder: Path, contents: dict[str, Any]) -> str:
    """The folder's version, which is the same in every format that can describe its model."""
    implied = _implied(contents)
    own = {name: value for name, value in contents.items() if value != implied.get(name)}
    return model_version(folder, {n: v for n, v in own.items() if n not in ("format", "version")})
