"""A model's card: its data and its errors in each language, from figures kept in its folder."""

import json
from pathlib import Path
from typing import Any

from predictor.languages import LANGUAGES
from predictor.models.base import model_folder
from predictor.models.folder import level_key, read_manifest

_FIGURES = "evaluation.json"


def save_figures(folder: Path, records_json: str) -> None:
    (folder / _FIGURES).write_text(records_json + "\n", "utf-8")


def load_figures(folder: Path) -> list[dict[str, Any]]:
    """A record for each corpus and language; none until `dwellmap evaluate --save` has run."""
    path = folder / _FIGURES
    return list(json.loads(path.read_text("utf-8"))) if path.exists() else []


def model_card(predictor: str, models: Path | str | None = None) -> dict[str, Any]:
    """Each language's figures are those of the corpus on whose level it is reported."""
    folder = model_folder(predictor, models)
    manifest = read_manifest(folder)
    figures = {level_key(row["corpus"], row["language"]): row for row in load_figures(folder)}
    sources = [key.rpartition("/") for key in manifest.levels]
    rows = [
        {
            "language": language,
            "corpora": [corpus for corpus, _, its in sources if its == code],
            "figures": figures.get(manifest.reported.get(code, "")),
        }
        for code, language in LANGUAGES.items()
    ]
    return {
        "predictor": predictor,
        "version": manifest.version,
        "trained_as": manifest.trained_as or manifest.version,
        "trained": [row for row in rows if row["corpora"]],
        "untrained": [row["language"] for row in rows if not row["corpora"]],
    }
