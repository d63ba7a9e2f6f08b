"""What every template may use."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from predictor import LANGUAGES, PREDICTORS
from webapp.display.results import NUMBER_COLUMNS
from webapp.display.scales import DEFAULT_MEASURE, SCALES, SHADES
from webapp.jobs.pastes import UNSHARED


def every_page(request: HttpRequest) -> dict[str, Any]:
    return {
        "path": request.path,
        "languages": LANGUAGES,
        "language_data": {
            c: {"name": it.name, "direction": it.direction} for c, it in LANGUAGES.items()
        },
        "predictors": PREDICTORS,
        "scales": SCALES,
        "measure": DEFAULT_MEASURE,
        "number_columns": NUMBER_COLUMNS.items(),
        "shades": [(shade, round(100 * (shade - 0.5) / SHADES, 1)) for shade in range(SHADES + 1)],
        "unshared_minutes": UNSHARED.seconds // 60,
        "paste_hours": settings.KEEP_PASTE_HOURS,
        "upload_hours": settings.KEEP_UPLOAD_HOURS,
        "room_hours": settings.KEEP_ROOM_HOURS,
        "max_characters": settings.MAX_PASTE_CHARACTERS,
        "limits": settings.UPLOAD_LIMITS,
    }
