"""The ASGI application: static files, pages and the socket."""

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import path, re_path
from servestatic import ServeStaticASGI

_django = get_asgi_application()

from webapp.views.guards import BodyLimit  # noqa: E402
from webapp.views.socket import JobSocket  # noqa: E402

_socket = JobSocket.as_asgi()

application = ProtocolTypeRouter(
    {
        "http": ServeStaticASGI(
            BodyLimit(_django), settings.STATIC_DIR, settings.STATIC_URL, max_age=0
        ),
        # The second route names no job, so it refuses the socket.
        "websocket": URLRouter([path("r/<slug:token>/socket", _socket), re_path("", _socket)]),
    }
)
