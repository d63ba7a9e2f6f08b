"""`dwellmap serve` and `dwellmap worker`."""

import contextlib
import ipaddress
import os
import signal
import socket
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator

from predictor import PREDICTORS, InputError
from predictor.models.base import model_folder
from predictor.models.folder import MANIFEST
from webapp.commands.options import Commands, add_command, add_model_option


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, serve)
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    add_model_option(parser)
    add_model_option(add_command(commands, worker))


def serve(options: Namespace) -> None:
    """Serve the site. Without REDIS_URL this process is its worker too."""
    import uvicorn
    from django.conf import settings

    listener = _listen(options.host, options.port)
    _set_up(options)
    hosts = _addresses(options.host)
    settings.ALLOWED_HOSTS += hosts

    from webapp.asgi import application
    from webapp.worker.runner import running_worker

    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=4096,
        timeout_graceful_shutdown=3,
    )
    with _until_stopped(), contextlib.nullcontext() if settings.REDIS_URL else running_worker():
        for host in hosts:
            print(f"Dwellmap is at http://{host}:{listener.getsockname()[1]}/", flush=True)
        uvicorn.Server(config).run([listener])


def worker(options: Namespace) -> None:
    """Score the jobs of a site that has REDIS_URL."""
    from django.conf import settings

    _set_up(options)
    if not settings.REDIS_URL:
        raise InputError("A separate worker needs REDIS_URL. Without it, `serve` has its own.")

    from webapp.worker.runner import running_worker

    with _until_stopped(), running_worker():
        threading.Event().wait()


def _set_up(options: Namespace) -> None:
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import OperationalError
    from filelock import FileLock

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    if options.model:
        os.environ["DWELLMAP_MODEL_DIR"] = str(options.model)
    django.setup()
    if not any((model_folder(name, settings.MODEL_DIR) / MANIFEST).exists() for name in PREDICTORS):
        raise InputError(f"{settings.MODEL_DIR} holds no model that `dwellmap train` wrote.")
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        raise InputError(f"The database cannot be opened: {error}") from error


@contextlib.contextmanager
def _until_stopped() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        yield
    # A normal exit would tear native libraries down under threads that are still in them.
    sys.stdout.flush()
    os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _addresses(host: str) -> list[str]:
    """The names under which browsers reach a server that listens on `host`."""
    import ifaddr

    if host not in ("0.0.0.0", "::"):
        return [f"[{host}]" if ":" in host else host]
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    if host == "0.0.0.0":
        return [address for address in addresses if isinstance(address, str)]
    found = (address[0] for address in addresses if isinstance(address, tuple))
    return [f"[{address}]" for address in found if not ipaddress.ip_address(address).is_link_local]
