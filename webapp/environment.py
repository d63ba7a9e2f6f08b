"""Typed readers for settings from the environment. A bad value stops start-up."""

import ipaddress
import os
import re
import secrets
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import platformdirs
from filelock import FileLock

from predictor import InputError


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not 0 < int(value) <= 10**9:
        raise InputError(f"{name} must be a whole number above zero, not {value!r}.")
    return int(value)


def url(name: str, *schemes: str) -> str:
    value = text(name)
    if value and value.partition("://")[0] not in schemes:
        # The value is not repeated, as it may hold a password.
        raise InputError(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    try:
        urlsplit(value).port  # noqa: B018
    except ValueError:
        raise InputError(
            f"{name} has no valid host and port. Percent-encode signs in its password."
        ) from None
    return value


def with_certificate_check(redis_url: str) -> str:
    """The URL with redis-py's checks of the server spelled out, as Celery's default is none."""
    parts = urlsplit(redis_url)
    if parts.scheme != "rediss":
        return redis_url
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


def switch(name: str) -> bool:
    value = text(name, "off").lower()
    if value not in ("on", "off", "1", "0", "true", "false"):
        raise InputError(f"{name} must be on or off, not {value!r}.")
    return value in ("on", "1", "true")


def hosts(name: str) -> list[str]:
    listed = text(name).replace(",", " ").split()
    for host in listed:
        if "/" in host or re.search(r":\d+$", host):
            raise InputError(f"{name} takes names like example.org, without http:// or a port.")
    return listed


def networks(name: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(n, False)) for n in text(name).replace(",", " ").split()]
    except ValueError:
        raise InputError(f"{name} takes addresses or networks, like 10.0.0.0/24.") from None


def address(name: str) -> tuple[str, int] | None:
    value = text(name)
    parts = re.fullmatch(r"\[?(.+?)\]?:([0-9]{1,5})", value)
    if value and not (parts and 0 < int(parts[2]) < 2**16):
        raise InputError(f"{name} must be a host and a port, like 127.0.0.1:9100, not {value!r}.")
    return (parts[1], int(parts[2])) if parts else None


def data_folder(name: str) -> Path:
    folder = Path(text(name) or platformdirs.user_data_dir("dwellmap", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{name} must be a folder that can be written: {error}.") from error
    return folder


def private_file(path: Path) -> Path:
    """Create the file, if it is new, so that only its owner can read it."""
    path.touch(mode=0o600)
    return path


def generated_secret(path: Path) -> str:
    with FileLock(path.with_suffix(".lock")):
        if not private_file(path).read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
