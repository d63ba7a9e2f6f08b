"""What the pages say of the site's own models, from their cards. No model is loaded for this."""

import contextlib
from functools import cache
from typing import Any

from django.conf import settings

from predictor import CORE_MEASURES, NATIVE, PREDICTORS, ModelUnavailableError, Options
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
    """The measures that any of the site's models has, and `surprisal` if one gives it."""
    measures = [*dict.fromkeys(m for card in _cards() for m in card["measures"])]
    return (measures or [*CORE_MEASURES]) + ["surprisal"] * any(
        c["has_surprisal"] for c in _cards()
    )


def site_predictors() -> list[str]:
    """The predictors that the site has, the default first."""
    return [card["predictor"] for card in _cards()] or [*PREDICTORS]


def site_readers() -> dict[str, list[str]]:
    """The groups whose reading the site's default model predicts, with their languages."""
    return _cards()[0]["manifest"].readers if _cards() else {NATIVE: []}


def site_options(chosen: dict[str, Any]) -> Options:
    """A client's choices, with the site's defaults for those that are empty."""
    given = {name: value for name, value in chosen.items() if value}
    options = Options(**{"predictor": site_predictors()[0], **given})
    for card in _cards():
        if card["predictor"] == options.predictor:
            card["manifest"].check_readers(options.readers, options.language)
    return options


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
