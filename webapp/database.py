"""How asynchronous code reaches the database, and how its faults are told apart."""

import asyncio
import contextlib
import errno
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, InterfaceError, connection
from filelock import FileLock

Value = TypeVar("Value")

UNREACHABLE = (DatabaseError, InterfaceError)
_PATIENCE_SECONDS = 30
_MIGRATION_LOCK = 0xD3E11
_POSTGRES_DISK_FULL = "53100"


async def query(work: Callable[..., Value], *arguments: Any) -> Value:
    """Run short database work in a lasting thread, where Django would open a new connection."""

    def run() -> Value:
        with connected():
            return work(*arguments)

    return await asyncio.get_running_loop().run_in_executor(_threads(), run)


async def patient_query(work: Callable[..., Value], *arguments: Any) -> Value:
    """For reading on behalf of someone who is watching. It outlasts the database's restart."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up:
        with contextlib.suppress(*UNREACHABLE):
            return await query(work, *arguments)
        await asyncio.sleep(1)
    return await query(work, *arguments)


@contextlib.contextmanager
def connected() -> Iterator[None]:
    """A pooled connection is handed back after use. SQLite's is kept, as opening one is slow."""
    try:
        yield
    finally:
        if connection.vendor != "sqlite":
            connection.close()


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
    )


def migrate() -> None:
    """One process at a time, on this machine or any other."""
    with connected(), contextlib.ExitStack() as locked:
        if connection.vendor == "sqlite":
            locked.enter_context(FileLock(settings.DATA_DIR / "migrate.lock"))
        else:
            cursor = locked.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            locked.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
        call_command("migrate", verbosity=0, skip_checks=True)


@cache
def _threads() -> ThreadPoolExecutor:
    # SQLite has one writer, and those who wait for it sleep longer and longer.
    return ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "database")
