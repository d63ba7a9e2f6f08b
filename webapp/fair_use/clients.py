"""A client is a browser session at an address. There are no accounts."""

import ipaddress
import secrets
from dataclasses import dataclass
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.http.request import split_domain_port
from django.utils.crypto import salted_hmac

COOKIE = "dwellmap_session"
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")

Scope = dict[str, Any]
Response = TypeVar("Response", bound=HttpResponse)


@dataclass(frozen=True)
class Client:
    """Who sent a request.

    Both names are keyed hashes, so storing them gives away no cookie and no address.
    """

    session: str = ""
    """The session's name. All who send no cookie from one address share one."""
    address: str = ""
    is_browser: bool = False
    """Whether it has a session of its own."""
    is_owner: bool = False
    """Whether it is on the server's own machine, where no limit on a client applies."""


OWNER = Client(is_owner=True)
"""The client for what the site does on its own behalf."""


def headers_of(scope: Scope) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def new_cookie() -> str:
    return Signer(salt=COOKIE).sign(secrets.token_urlsafe(16))


def keep_cookie(request: HttpRequest, response: Response, hours: int) -> Response:
    """The response, with the browser's cookie made to outlast its closing."""
    if client_of(request).is_browser:
        value, secure = request.COOKIES[COOKIE], request.is_secure()
        response.set_cookie(
            COOKIE, value, 3600 * hours, secure=secure, httponly=True, samesite="Lax"
        )
    return response


def identify(scope: Scope) -> Client:
    """The client behind a request or socket.

    The server has already put a trusted proxy's forwarded address into `scope`.
    """
    headers = headers_of(scope)
    try:
        peer = ipaddress.ip_address((scope.get("client") or [""])[0])
    except ValueError:
        peer = ipaddress.IPv4Address(0)
    peer = getattr(peer, "ipv4_mapped", None) or peer
    # One household or server holds a whole /64.
    network = str(int(peer) >> 64) if peer.version == 6 else str(peer)
    try:
        cookie = parse_cookie(headers.get("cookie", "")).get(COOKIE, "")
        session = Signer(salt=COOKIE).unsign(cookie)
    except BadSignature:
        session = ""
    proxied = any(name.startswith(_PROXY_HEADERS) for name in headers)
    own_host = split_domain_port(headers.get("host", ""))[0] in settings.OWN_HOSTS
    return Client(
        session=_hashed(session or network),
        address=_hashed(network),
        is_browser=bool(session),
        is_owner=peer.is_loopback and own_host and not proxied,
    )


def client_of(request: HttpRequest) -> Client:
    """The client that the gate identified. A request that went round it is refused."""
    client: Client | None = getattr(request, "scope", {}).get(COOKIE)
    if client is None:
        raise PermissionDenied(
            "This server has none of Dwellmap's limits, so it serves nothing. "
            "Start the site with `dwellmap serve` or `./run`."
        )
    return client


def _hashed(name: str) -> str:
    return salted_hmac(COOKIE, name, algorithm="sha256").hexdigest()[:24]
