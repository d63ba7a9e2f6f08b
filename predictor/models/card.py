"""A model's card: its data and its errors in each language, from figures kept in its folder."""

import json
from pathlib import Path
from typing import Any

from predictor.languages import LANGUAGES
from predictor.models.calibration import USUAL, calibration_key, key_parts
from predictor.models.folder import Manifest, read_manifest
from predictor.options import NATIVE, Options

FIGURES, LEFT_OUT_FIGURES = "evaluation.json", "left-out.json"
_HEADLINES = ("trt", "gaze", "go_past", "regress_prob")


def save_figures(folder: Path, records_json: str, name: str = FIGURES) -> None:
    (folder / name).write_text(records_json + "\n", "utf-8")


def load_figures(folder: Path, name: str = FIGURES) -> list[dict[str, Any]]:
    """A record for each corpus and language; none until `dwellmap evaluate --save` has run."""
    path = folder / name
    return list(json.loads(path.read_text("utf-8"))) if path.exists() else []


def corpora_of(manifest: Manifest, language: str | None = None) -> list[str]:
    """The corpora that a model learnt from, in all languages or in one."""
    sources = (key_parts(key) for key in manifest.calibrations if key != USUAL)
    return list(dict.fromkeys(corpus for corpus, code, _ in sources if language in (None, code)))


def recorded_in(manifest: Manifest) -> dict[str, list[str]]:
    """For each measure, the languages in which native readers' values were learnt from.

    Folders from before format 3 do not say.
    """
    recorded = {
        (name, key_parts(key)[1:])
        for key, it in manifest.calibrations.items()
        for name in it.recorded
    }
    return {
        name: codes
        for name in manifest.measures
        if (codes := [code for code in sorted(LANGUAGES) if (name, (code, NATIVE)) in recorded])
    }


def model_card(options: Options) -> dict[str, Any]:
    """The card of a model, which is not loaded for this.

    Each language's figures are those of the corpus whose calibration it is reported on.
    """
    manifest = read_manifest(options.folder)
    figures = {
        calibration_key(row["corpus"], row["language"], row.get("readers", NATIVE)): row
        for row in load_figures(options.folder)
    }
    rows = [
        {
            "language": language,
            "tier": manifest.tier(code),
            "corpora": corpora_of(manifest, code),
            "figures": figures.get(manifest.reported.get(code, "")),
        }
        for code, language in LANGUAGES.items()
    ]
    return {
        "predictor": options.predictor,
        "manifest": manifest,
        "version": manifest.version,
        "trained_as": manifest.trained_as or manifest.version,
        "measures": manifest.measures,
        "recorded_in": recorded_in(manifest),
        "has_surprisal": "language_model" in manifest.settings,
        "trained": [row for row in rows if row["corpora"]],
        "untrained": [row["language"] for row in rows if not row["corpora"]],
        "left_out": [
            row | {"pairs": [(row.get(f"{it}_r"), row.get(f"{it}_ceiling")) for it in _HEADLINES]}
            for row in load_figures(options.folder, LEFT_OUT_FIGURES)
            if row["left_out"] == "corpus"
        ],
    }
