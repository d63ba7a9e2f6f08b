"""The site's addresses. The sockets' are in `asgi.py`."""

from django.urls import path
from django.views.decorators.http import require_safe

from webapp.health import PROBES
from webapp.views import (
    compare_pages,
    info_pages,
    paste_pages,
    rest_api,
    result_pages,
    room_pages,
    script_api,
    upload_pages,
)

urlpatterns = [
    path("", paste_pages.home, name="home"),
    path("", script_api.api.urls),
    path("api/v1/", rest_api.api.urls),
    path("share", paste_pages.share, name="share"),
    path("csv", paste_pages.as_csv, name="csv"),
    path("compare", compare_pages.page, name="compare"),
    path("lessons/<slug:lesson>", compare_pages.page, name="lesson"),
    path("classroom", room_pages.classroom, name="classroom"),
    path("join", room_pages.join, name="join"),
    path("rooms/<slug:code>", room_pages.room, name="room"),
    path("rooms/<slug:code>/steer", room_pages.steer),
    path("model", info_pages.model_card, name="model"),
    path("privacy", info_pages.privacy, name="privacy"),
    path("upload", upload_pages.upload, name="upload"),
    path("r/<slug:token>", paste_pages.result, name="result"),
    path("r/<slug:token>/delete", paste_pages.delete, name="delete"),
    path("r/<slug:token>/columns", upload_pages.columns, name="columns"),
    path("r/<slug:token>/cancel", upload_pages.cancel, name="cancel"),
    path("r/<slug:token>/texts", result_pages.texts),
    path("r/<slug:token>/texts/<int:number>", result_pages.text),
    path("r/<slug:token>/insights", result_pages.insights),
    *(path(name, require_safe(view)) for name, view in PROBES.items()),
]

handler400 = handler403 = handler404 = "webapp.views.error_responses.refuse"
