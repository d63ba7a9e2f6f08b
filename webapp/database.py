"""How asynchronous code reaches the database, and how its faults are told apart."""

import asyncio
import contextlib
import errno
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, InterfaceError, connection
from filelock import FileLock

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

UNREACHABLE = (DatabaseError, InterfaceError)
_PATIENCE_SECONDS = 30
_MIGRATION_LOCK = 0xD3E11
_POSTGRES_DISK_FULL = "53100"
_CHECKPOINT_TRIES, _CHECKPOINT_MILLISECONDS = 20, 50

_log_holds_deleted = threading.Event()


async def query(work: Callable[..., Value], *arguments: Any) -> Value:
    """Run short database work in a lasting thread, where Django would open a new connection."""

    def run() -> Value:
        with connected():
            return work(*arguments)

    return await asyncio.get_running_loop().run_in_executor(_threads(), run)


async def patient_query(work: Callable[..., Value], *arguments: Any) -> Value:
    """A `query` that outlasts the database's restart, for someone who is watching."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up:
        with contextlib.suppress(*UNREACHABLE):
            return await query(work, *arguments)
        await asyncio.sleep(1)
    return await query(work, *arguments)


@contextlib.contextmanager
def connected() -> Iterator[None]:
    """A context for using the database outside a request.

    A pooled connection is handed back after use. SQLite's is kept, as opening one is slow.
    """
    try:
        yield
    finally:
        if connection.vendor != "sqlite":
            connection.close()


def overwrite_deleted(at_once: bool = True) -> None:
    """Clear deleted rows out of SQLite's write-ahead log, now or at the next `empty_log`.

    Call outside any transaction. The database's own file is overwritten by `secure_delete`.
    """
    if connection.vendor == "sqlite":
        _log_holds_deleted.set()
        if at_once and not any(_checkpoint() for _ in range(_CHECKPOINT_TRIES)):
            logger.warning("Another program is reading the database, so its log is emptied later.")


def empty_log() -> None:
    """Empty the write-ahead log if it still holds anything that was deleted."""
    if _log_holds_deleted.is_set():
        _checkpoint()


def _checkpoint() -> bool:
    """Whether the log was emptied. Writers stand still meanwhile, so it waits only a moment."""
    _log_holds_deleted.clear()
    emptied = False
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")
        try:
            emptied = not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
            if not emptied:
                _log_holds_deleted.set()
    if not emptied:  # Another checkpoint makes this one fail without any wait.
        time.sleep(_CHECKPOINT_MILLISECONDS / 1000)
    return emptied


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
    )


def migrate() -> None:
    """Migrate the database, one process at a time, on this machine or any other."""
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
