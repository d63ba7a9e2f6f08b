"""Queued words and storage. They are counted in the database, so all web processes agree."""

import math
import shutil
import time

from django.conf import settings
from django.db import connection
from django.db.models import BigIntegerField, F, Q, QuerySet, Sum
from django.db.models.functions import Cast, Greatest

from webapp.fair_use.clients import OWNER, Client
from webapp.fair_use.shares import BusyError, within_share
from webapp.models import Job, Room

BYTES_A_WORD = 150
"""About what a word's stored result takes, with its share of the rows and indexes."""
DISK_FULL = "The server's disk is full. Whoever runs this site needs to make room."

_JOBS_A_SHARE = 20
"""The most jobs in a share, however small. Jobs take turns whatever their size."""
_SITE_SHARES = 100
_SMALL_BYTES = 50_000
_LEAST_FREE_BYTES = 50 * 10**6
_UPLOADS_PART, _ADDRESS_PART, _SESSION_PART = 0.9, 0.3, 0.1
"""Shares of the storage. Uploads leave some of it, so that pastes and rooms still work."""

_had_room_at = -math.inf


def admit_work(job: Job, client: Client) -> None:
    """Raise BusyError if the client or the site has too much queued.

    A client that is under its share may add a job of any allowed size.
    """
    if client.is_owner:
        return
    is_table = job.kind == Job.Kind.TABLE
    limit = settings.UPLOAD_LIMITS.words if is_table else settings.QUEUED_WORDS
    running = Job.objects.filter(state=Job.State.RUNNING)
    alike = running.filter(kind=job.kind) if is_table else running.exclude(kind=Job.Kind.TABLE)
    left = (F("total_words") - F("done_words")) * F("word_cost")
    words = Greatest(Cast(left, BigIntegerField()), limit // _JOBS_A_SHARE)
    by_session, by_address, in_all = _sums(alike, words, client)
    seconds = 60 if is_table else 3
    if not within_share(by_session, by_address, limit):
        raise BusyError(429, "Your earlier texts are still being scored.", seconds)
    if in_all >= _SITE_SHARES * limit:
        raise BusyError(503, "The site has all the work that it can queue.", 5 * seconds)


def admit_paste(job: Job, client: Client) -> None:
    """Raise BusyError if a paste cannot be queued, or cannot be stored.

    Small pastes that soon expire cannot fill much, so one look a second does for them all.
    """
    global _had_room_at
    admit_work(job, client)
    if job.shared or job.size > _SMALL_BYTES:
        admit_storage(client)
    elif time.monotonic() - _had_room_at > 1:
        admit_storage(OWNER)
        _had_room_at = time.monotonic()


def admit_storage(client: Client, is_upload: bool = False) -> None:
    if disk_is_full():
        raise BusyError(503, DISK_FULL, 600)
    whole = settings.STORAGE_MB * 10**6
    parts = (_sums(kind.kept(), F("size"), client) for kind in (Job, Room))
    by_session, by_address, in_all = map(sum, zip(*parts, strict=True))
    if in_all >= whole * (_UPLOADS_PART if is_upload else 1):
        raise BusyError(503, "The site's storage is full until older results expire.", 600)
    crowd = _ADDRESS_PART / _SESSION_PART
    if not client.is_owner and not within_share(
        by_session, by_address, whole * _SESSION_PART, crowd
    ):
        raise BusyError(429, "You have stored your share. Delete an earlier result.", 600)


def disk_is_full() -> bool:
    """Whether SQLite's disk is full. PostgreSQL's cannot be seen from here."""
    on_this_disk = connection.vendor == "sqlite"
    return on_this_disk and shutil.disk_usage(settings.DATA_DIR).free < _LEAST_FREE_BYTES


def _sums(rows: QuerySet[Job] | QuerySet[Room], amount: object, client: Client) -> list[int]:
    sums = rows.aggregate(
        by_session=Sum(amount, filter=Q(session=client.session), default=0),
        by_address=Sum(amount, filter=Q(address=client.address), default=0),
        in_all=Sum(amount, default=0),
    )
    return list(sums.values())
