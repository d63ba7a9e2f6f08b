"""The ASGI application: static files, pages and sockets."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import path, re_path
from servestatic import ServeStaticASGI

_django = get_asgi_application()

from webapp.views.gate import Gate  # noqa: E402
from webapp.views.sockets import JobSocket, RoomSocket, Socket  # noqa: E402

_sockets: list[Any] = [
    path("r/<slug:token>/socket", JobSocket.as_asgi()),
    path("rooms/<slug:code>/socket", RoomSocket.as_asgi()),
    re_path("", Socket.as_asgi()),
]
_site = Gate(ProtocolTypeRouter({"http": _django, "websocket": URLRouter(_sockets)}))

application = ServeStaticASGI(_site, settings.STATIC_DIR, settings.STATIC_URL, max_age=0)
