"""The `dwellmap` command: the library's subcommands, and `serve`, `worker` and `clean`."""

import contextlib
import ipaddress
import os
import socket
import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence

from predictor import InputError, held_predictors
from predictor.commands import Commands, add_command, add_model_option, run_command

_CLEAN_SECONDS, _EMPTY_LOG_SECONDS = 60, 0.5
_SOCKET_MESSAGE_BYTES = 1024


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(arguments, _add_commands)


def _add_commands(commands: Commands) -> None:
    parser = add_command(commands, serve)
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    add_model_option(parser)
    add_model_option(add_command(commands, worker))
    parser = add_command(commands, clean)
    parser.add_argument("--repeat", action="store_true", help="do it every minute until stopped")
    parser.set_defaults(model=None)


def serve(given: Namespace) -> None:
    """Serve the site. Without REDIS_URL this process is its worker too."""
    import uvicorn
    from django.conf import settings

    listener = _listen(given.host, given.port)
    _set_up(given)
    hosts = _addresses(given.host)
    settings.ALLOWED_HOSTS += hosts
    urls = {host: f"http://{host}:{listener.getsockname()[1]}" for host in hosts}
    settings.NETWORK_URLS += [url for host, url in urls.items() if not _is_loopback(host)]

    with _until_stopped(), contextlib.nullcontext() if settings.REDIS_URL else _working():
        from webapp.asgi import application

        config = uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            ws_max_size=_SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # Its buffers would be most of a socket's memory.
            timeout_keep_alive=30,
            timeout_graceful_shutdown=3,
        )
        _keep_clean()
        _monitor()
        for url in urls.values():
            shared = " (share this one with a class)" if url in settings.NETWORK_URLS[:1] else ""
            print(f"Dwellmap is at {url}/{shared}", flush=True)
        uvicorn.Server(config).run([listener])


def worker(given: Namespace) -> None:
    """Score the jobs of a site that has REDIS_URL."""
    from django.conf import settings

    _set_up(given)
    if not settings.REDIS_URL:
        raise InputError("A separate worker needs REDIS_URL. Without it, `serve` has its own.")
    with _until_stopped(), _working():
        _monitor()
        _sleep()


def clean(given: Namespace) -> None:
    """Delete expired texts, uploads and rooms. A running `serve` does this every minute."""
    _set_up(given)
    if not given.repeat:
        from webapp.jobs.expiry import delete_expired

        return delete_expired()
    with _until_stopped():
        _keep_clean()
        _monitor()
        _sleep()
    return None


def _sleep() -> None:
    while True:  # On Windows, Ctrl-C interrupts a sleep but no other wait.
        time.sleep(3600)


def _set_up(given: Namespace) -> None:
    import django
    from django.conf import settings
    from django.db import OperationalError

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    if given.model:
        os.environ["DWELLMAP_MODEL_DIR"] = str(given.model)
    django.setup()

    from webapp.database import migrate

    if not held_predictors(settings.MODEL_DIR):
        raise InputError(f"{settings.MODEL_DIR} holds no model that `dwellmap train` wrote.")
    try:
        migrate()
    except OperationalError as error:
        where = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "DWELLMAP_DATA_DIR"
        raise InputError(f"The database cannot be opened: {error}. Check {where}.") from error


def _working() -> contextlib.AbstractContextManager[None]:
    from webapp.health import CONDITIONS
    from webapp.jobs.availability import queue_obstacle
    from webapp.worker.predictors import still_loading
    from webapp.worker.runner import running_worker

    CONDITIONS.extend([queue_obstacle, still_loading])
    return running_worker()


def _monitor() -> None:
    """Start the monitor, if one is set. Call last, when all that readiness depends on is known."""
    from django.conf import settings

    from webapp.monitoring import start_monitor

    if settings.MONITOR_ADDRESS:
        start_monitor(*settings.MONITOR_ADDRESS)


def _keep_clean() -> None:
    from webapp.database import empty_log
    from webapp.jobs.expiry import delete_expired
    from webapp.periodic_tasks import repeat

    repeat(delete_expired, _CLEAN_SECONDS)
    repeat(empty_log, _EMPTY_LOG_SECONDS)


@contextlib.contextmanager
def _until_stopped() -> Iterator[None]:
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
    if sys.platform != "win32":  # The usual limit on open files is below the limit on sockets.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return listener


def _is_loopback(host: str) -> bool:
    return host in ("localhost", "[::1]") or host.startswith("127.")


def _addresses(host: str) -> list[str]:
    """The names under which browsers reach a server that listens on `host`."""
    import ifaddr

    if host not in ("0.0.0.0", "::"):
        return [f"[{host}]" if ":" in host else host]
    # Containers' and virtual machines' own networks go last, as no phone reaches them.
    virtual = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "utun", "tun", "vEthernet")
    adapters = sorted(ifaddr.get_adapters(), key=lambda it: it.nice_name.startswith(virtual))
    addresses = [ip.ip for adapter in adapters for ip in adapter.ips]
    found = [address if isinstance(address, str) else address[0] for address in addresses]
    usable = [a for a in found if (":" in a) == (host == "::")]
    return [
        f"[{a}]" if ":" in a else a for a in usable if not ipaddress.ip_address(a).is_link_local
    ]
