import pytest

from webapp.fair_use import shares
from webapp.fair_use.clients import COOKIE, Client, identify, new_cookie
from webapp.fair_use.shares import BusyError, Rate


def arriving(address, **headers):
    headers = {"host": "example.org"} | {k.replace("_", "-"): v for k, v in headers.items()}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    return identify({"client": (address, 1), "headers": encoded})


def served(rate, client, times):
    for done in range(times):
        try:
            rate.check(client)
        except BusyError:
            return done
        rate.count(client)
    return times


def test_a_script_that_changes_cookies_leaves_room_for_a_class(settings, monkeypatch):
    settings.ADDRESS_SESSIONS = 25
    monkeypatch.setattr(shares.time, "monotonic", lambda: 0)
    rate = Rate(100, "")

    def on_campus(name):
        return Client(name, "campus", True, False)

    taken = [served(rate, on_campus(f"script {n}"), 1000) for n in range(40)]
    assert taken == [100] * 25 + [10] * 15
    assert {served(rate, on_campus(f"student {n}"), 10) for n in range(200)} == {10}
    assert sum(served(rate, on_campus(f"more {n}"), 10) for n in range(200)) == 350
    assert served(rate, Client("other", "elsewhere", True, False), 1000) == 100
    monkeypatch.setattr(shares.time, "monotonic", lambda: 61)
    assert served(rate, on_campus("script 0"), 1000) == 100


def test_only_our_own_cookie_makes_a_session():
    cookie, nobody = new_cookie(), arriving("192.0.2.1")
    own, moved = (arriving(at, cookie=f"{COOKIE}={cookie}") for at in ("192.0.2.1", "192.0.2.2"))
    assert own.session == moved.session != nobody.session
    assert arriving("192.0.2.1", cookie=f"{COOKIE}=x{cookie}") == nobody


def test_an_ipv6_network_is_one_address():
    first, second, other = (
        arriving(f"2001:db8:{end}").address for end in ("0:1::1", "0:1::2", "0:2::1")
    )
    assert first == second != other
    assert arriving("::ffff:192.0.2.1") == arriving("192.0.2.1")


@pytest.mark.parametrize(
    ("address", "headers", "is_owner"),
    [
        ("127.0.0.1", {"host": "localhost:8000"}, True),
        ("127.0.0.1", {}, False),
        ("127.0.0.1", {"host": "localhost", "x_forwarded_for": "127.0.0.1"}, False),
        ("192.0.2.1", {"host": "localhost"}, False),
    ],
)
def test_only_the_servers_own_machine_has_no_limits(address, headers, is_owner):
    assert arriving(address, **headers).is_owner == is_owner
