"""A room's life: opening, joining, tapping, revealing and closing."""

import secrets
from collections import Counter

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Q

from predictor import InputError, Result
from webapp.database import overwrite_deleted
from webapp.display.scored_text import ScoredText
from webapp.fair_use.clients import Client
from webapp.fair_use.shares import BusyError, Rate
from webapp.jobs.steps import expiry
from webapp.models import Room, Student, pack, unpack
from webapp.notifications import notify

MAX_CHARACTERS = 2_000
MAX_STUDENTS = 1_000
MAX_PICKS = 5
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ3479"
"""The signs of a room's code.

No vowels, so a code spells nothing, and no two that look alike from the back of a hall.
"""
CODE_LENGTH = 6

_BYTES_A_ROOM = 250_000
_wrong_codes = Rate(10, "Too many wrong codes have been tried.")


def topic(room_id: int, for_lecturer: bool) -> str:
    """A room's topic for notifications. The lecturer has one apart, so a tap wakes no phone."""
    return f"room.{room_id}.{'lecturer' if for_lecturer else 'class'}"


def open_room(client: Client, scored: ScoredText) -> Room:
    while True:
        try:
            with transaction.atomic():
                return Room.objects.create(
                    code="".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)),
                    session=client.session,
                    address=client.address,
                    size=_BYTES_A_ROOM,
                    **_stored(scored),
                    expires_at=expiry(settings.KEEP_ROOM_HOURS),
                )
        except IntegrityError:  # The code is taken.
            continue


def find_own(code: str, client: Client) -> Room | None:
    """The room, for its lecturer or one who has joined. To others it says nothing of the code."""
    joined = Student.objects.filter(room__code=code, session=client.session).values("room")
    inside = Q(session=client.session) | Q(pk__in=joined)
    return Room.kept().filter(inside, code=code).first() if client.is_browser else None


def lectures(client: Client, room: Room) -> bool:
    return room.session == client.session


def join(code: str, client: Client) -> Room | None:
    if room := find_own(code, client):
        return room
    _wrong_codes.check(client)
    with transaction.atomic():
        room = Room.kept().select_for_update().filter(code=code).first()
        if room is None:
            _wrong_codes.count(client)
        elif room.students.count() >= MAX_STUDENTS:
            raise BusyError(503, f"This room is full: it holds {MAX_STUDENTS:,} people.", 600)
        else:
            room.students.get_or_create(session=client.session)
            _changed(room.pk, lecturer_only=True)
    return room


def text_of(room: Room) -> ScoredText:
    text, update = unpack(room.scored)
    return ScoredText(text, Result.from_bytes(room.result), update)


def _stored(scored: ScoredText) -> dict[str, bytes]:
    return {"scored": pack([scored.text, scored.update]), "result": scored.result.to_bytes()}


def allowed_picks(words: int) -> int:
    return max(1, min(MAX_PICKS, words // 4))


@transaction.atomic
def pick(room_id: int, client: Client, in_round: int, picks: list[int]) -> None:
    """Replace a student's taps. Sending them twice changes nothing."""
    room = Room.objects.select_for_update().filter(pk=room_id, revealed=False).first()
    if room is None or room.round != in_round:
        raise InputError("The guessing on this text is over.")
    words = text_of(room).word_count
    if not all(0 <= number < words for number in picks):
        raise InputError("Give the picks as a list of the words' numbers.")
    if len(set(picks)) > allowed_picks(words):
        raise InputError(f"Pick at most {allowed_picks(words)} words.")
    room.students.filter(session=client.session).update(picks=sorted(set(picks)))
    _changed(room.pk, lecturer_only=True)


def tally(room: Room) -> tuple[int, int, Counter[int]]:
    """How many have joined, how many have tapped, and the taps on each word."""
    picks = list(room.students.values_list("picks", flat=True))
    return len(picks), sum(map(bool, picks)), Counter(n for own in picks for n in own)


def reveal(room_id: int, revealed: bool) -> None:
    Room.objects.filter(pk=room_id).update(revealed=revealed)
    _changed(room_id)


@transaction.atomic
def next_text(room_id: int, scored: ScoredText) -> None:
    Room.objects.filter(pk=room_id).update(**_stored(scored), revealed=False, round=F("round") + 1)
    Student.objects.filter(room_id=room_id).update(picks=[])
    transaction.on_commit(overwrite_deleted)
    _changed(room_id)


def close(room_id: int) -> None:
    Room.objects.filter(pk=room_id).delete()
    _changed(room_id)
    overwrite_deleted()


def _changed(room_id: int, lecturer_only: bool = False) -> None:
    def tell() -> None:
        notify(topic(room_id, for_lecturer=True))
        if not lecturer_only:
            notify(topic(room_id, for_lecturer=False))

    transaction.on_commit(tell)
