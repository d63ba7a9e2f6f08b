"""What every template may use."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString

from predictor import LANGUAGES
from predictor.heatmap import DEFAULT_SCALE, MEASURE_OF, legend, scales_of
from webapp.display.scored_text import number_columns
from webapp.display.site_model import site_measures
from webapp.jobs.pastes import UNSHARED
from webapp.views.guards import INLINE_STYLE


def every_page(request: HttpRequest) -> dict[str, Any]:
    scales = scales_of(site_measures())
    return {
        "path": request.path,
        "languages": LANGUAGES,
        "language_data": {
            c: {"name": it.name, "direction": it.direction} for c, it in LANGUAGES.items()
        },
        "colour_rules": SafeString(INLINE_STYLE),
        "scales": [(key, scale, MEASURE_OF[key]) for key, scale in scales.items()],
        "legends": {
            key: {"shown": SafeString(legend(it)), "hidden": SafeString(legend(it, hidden=True))}
            for key, it in scales.items()
        },
        "measure": DEFAULT_SCALE,
        "number_columns": number_columns().items(),
        "unshared_minutes": UNSHARED.seconds // 60,
        "paste_hours": settings.KEEP_PASTE_HOURS,
        "upload_hours": settings.KEEP_UPLOAD_HOURS,
        "room_hours": settings.KEEP_ROOM_HOURS,
        "max_characters": settings.MAX_PASTE_CHARACTERS,
        "limits": settings.UPLOAD_LIMITS,
    }
