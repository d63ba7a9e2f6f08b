"""A model's card: its data and its errors in each language, from figures kept in its folder."""

import json
from pathlib import Path
from typing import Any

from predictor.languages import LANGUAGES
from predictor.models.calibration import USUAL, calibration_key
from predictor.models.folder import Manifest, read_manifest
from predictor.options import Options

_FIGURES = "evaluation.json"


def save_figures(folder: Path, records_json: str) -> None:
    (folder / _FIGURES).write_text(records_json + "\n", "utf-8")


def load_figures(folder: Path) -> list[dict[str, Any]]:
    """A record for each corpus and language; none until `dwellmap evaluate --save` has run."""
    path = folder / _FIGURES
    return list(json.loads(path.read_text("utf-8"))) if path.exists() else []


def corpora_of(manifest: Manifest, language: str | None = None) -> list[str]:
    """The corpora that a model learnt from, in all languages or in one."""
    sources = (key.rpartition("/") for key in manifest.calibrations if key != USUAL)
    return list(dict.fromkeys(corpus for corpus, _, code in sources if language in (None, code)))


def model_card(options: Options) -> dict[str, Any]:
    """The card of a model, which is not loaded for this.

    Each language's figures are those of the corpus whose calibration it is reported on.
    """
    manifest, records = read_manifest(options.folder), load_figures(options.folder)
    figures = {calibration_key(row["corpus"], row["language"]): row for row in records}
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
        "version": manifest.version,
        "trained_as": manifest.trained_as or manifest.version,
        "measures": manifest.measures,
        "trained": [row for row in rows if row["corpora"]],
        "untrained": [row["language"] for row in rows if not row["corpora"]],
    }
