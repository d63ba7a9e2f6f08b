"""What the pages say of the site's own models, from their cards. No model is loaded for this."""

import contextlib
from functools import cache
from typing import Any

from django.conf import settings

from predictor import CORE_MEASURES, PREDICTORS, ModelUnavailableError, Options
from predictor.models import model_card


def read_cards() -> list[dict[str, Any]]:
    """The card of each predictor whose folder can be read, as it is now."""
    cards = []
    for name in PREDICTORS:
        with contextlib.suppress(ModelUnavailableError):
            cards.append(model_card(Options(predictor=name, model=settings.MODEL_DIR)))
    return cards


_cards = cache(read_cards)


def site_measures() -> list[str]:
    """The measures that any of the site's models has."""
    return [*dict.fromkeys(m for card in _cards() for m in card["measures"])] or [*CORE_MEASURES]


def estimated_languages() -> set[str]:
    """The codes of the languages in which the site's default model had no recordings."""
    return {language.code for card in _cards()[:1] for language in card["untrained"]}


def error_note(version: str, language: str) -> str:
    """A sentence on a model's held-out mean absolute error in total time, from its card."""
    for card in _cards():
        if version.startswith((card["version"], card["trained_as"])):
            for row in card["trained"]:
                if row["language"].code == language and row["figures"]:
                    error = row["figures"]["trt_mae_ms"]
                    return f"A word's total time is typically off by {error:.0f} ms."
            return "The error in this language has not been measured."
    return "The site now runs another model, and has no error figures for this one."
