"""What a room's screens are told. Each message is the whole state, so any one catches up."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncGenerator
from typing import Any

import numpy as np

from webapp.classroom import rooms
from webapp.database import patient_query
from webapp.display.scored_text import ScoredText
from webapp.jobs.updates import GONE
from webapp.models import Room
from webapp.notifications import notifications

State = dict[str, Any]

_CLOSED: State = {"state": GONE, "last": True}
_BETWEEN_READS_SECONDS = 0.1


def read_state(room_id: int, for_lecturer: bool) -> State:
    """A room's state, as the lecturer or a student may see it.

    Until the reveal, nobody is sent the prediction and only the lecturer the class's taps.
    """
    room = Room.kept().filter(pk=room_id).first()
    if room is None:
        return _CLOSED
    scored = rooms.text_of(room)
    words = scored.word_count
    state: State = {
        "state": "revealed" if room.revealed else "guessing",
        "round": room.round,
        "text": scored.text,
        "language": scored.language.code,
        "spans": list(zip(scored.result["start"], scored.result["end"], strict=True)),
        "languages": scored.result["language"] if len(scored.result.languages()) > 1 else [],
        "allowed": rooms.allowed_picks(words),
    }
    if room.revealed or for_lecturer:
        joined, answered, taps = rooms.tally(room)
        state |= {
            "joined": joined,
            "answered": answered,
            "taps": [taps[n] for n in range(words)],
        }
        if room.revealed:
            heats = [word["heat"]["total"] for word in scored.words]
            state |= {"heats": heats, "agreement": agreement(scored, taps), "about": scored.about}
    return state


def agreement(scored: ScoredText, taps: Counter[int]) -> str:
    times = np.array(scored.result["trt_ms"])
    counts = np.array([taps[number] for number in range(len(times))])
    if not counts.any():
        return "Nobody tapped a word, so there is nothing to compare."
    top = rooms.allowed_picks(len(times))
    share = counts[np.argsort(-times)[:top]].sum() / counts.sum()
    slowest = "slowest word" if top == 1 else f"{top} slowest words"
    said = (
        f"{share:.0%} of the taps are on the model's {slowest}; chance is {top / len(times):.0%}."
    )
    if np.ptp(counts) and np.ptp(times):
        said += (
            f" Taps and predicted times correlate at r = {np.corrcoef(counts, times)[0, 1]:.2f}."
        )
    return said


class _Feed:
    """One reader of the database for all of this process's sockets on a room."""

    def __init__(self, room_id: int, for_lecturer: bool) -> None:
        self.listeners = 0
        self.latest = ""
        self.changed = asyncio.Event()
        self.task = asyncio.create_task(self._read(room_id, for_lecturer))
        self.task.add_done_callback(lambda _: self.changed.set())

    async def _read(self, room_id: int, for_lecturer: bool) -> None:
        async with notifications(rooms.topic(room_id, for_lecturer)) as next_notification:
            while True:
                state = await patient_query(read_state, room_id, for_lecturer)
                if (message := json.dumps(state, separators=(",", ":"))) != self.latest:
                    self.latest = message
                    self.changed.set()
                    self.changed = asyncio.Event()
                if state.get("last"):
                    return
                await asyncio.sleep(_BETWEEN_READS_SECONDS)
                await next_notification()


_feeds: dict[tuple[int, bool], _Feed] = {}


async def watch_room(room_id: int, for_lecturer: bool) -> AsyncGenerator[str, None]:
    """A room's states as JSON. A slow client skips to the latest."""
    key = room_id, for_lecturer
    if key not in _feeds or _feeds[key].task.done():
        _feeds[key] = _Feed(*key)
    feed, sent = _feeds[key], ""
    feed.listeners += 1
    try:
        while True:
            if feed.latest != sent:
                yield (sent := feed.latest)
            elif feed.task.done():
                feed.task.result()
                return
            else:
                await feed.changed.wait()
    finally:
        feed.listeners -= 1
        if not feed.listeners:
            feed.task.cancel()
            if _feeds.get(key) is feed:
                del _feeds[key]
