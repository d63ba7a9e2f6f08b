"""What a room's screens are told. Each message is the whole state, so any one catches up."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncGenerator
from typing import Any

import numpy as np

from webapp.classroom import rooms
from webapp.database import patient_query
from webapp.display.results import Shown
from webapp.hints import hints
from webapp.jobs.updates import GONE
from webapp.models import Room

State = dict[str, Any]

_CLOSED: State = {"state": GONE, "last": True}
_BETWEEN_READS_SECONDS = 0.1


def read_state(room_id: int, for_lecturer: bool) -> State:
    """Until the reveal, nobody is sent the prediction and only the lecturer the class's taps."""
    room = Room.kept().filter(pk=room_id).first()
    if room is None:
        return _CLOSED
    shown = rooms.shown_in(room)
    words = shown.update["words"]
    state: State = {
        "state": "revealed" if room.revealed else "guessing",
        "round": room.round,
        "text": shown.text,
        "language": shown.language.code,
        "spans": [(word["start"], word["end"]) for word in words],
        "allowed": rooms.allowed_picks(len(words)),
    }
    if room.revealed or for_lecturer:
        joined, answered, taps = rooms.tally(room)
        state |= {
            "joined": joined,
            "answered": answered,
            "taps": [taps[n] for n in range(len(words))],
        }
        if room.revealed:
            heats = [word["heat"]["total"] for word in shown.words]
            state |= {"heats": heats, "agreement": agreement(shown, taps), "about": shown.about}
    return state


def agreement(shown: Shown, taps: Counter[int]) -> str:
    times = np.array([word["trt_ms"] for word in shown.update["words"]])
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
        async with hints(rooms.topic(room_id, for_lecturer)) as next_hint:
            while True:
                state = await patient_query(read_state, room_id, for_lecturer)
                if (message := json.dumps(state, separators=(",", ":"))) != self.latest:
                    self.latest = message
                    self.changed.set()
                    self.changed = asyncio.Event()
                if state.get("last"):
                    return
                await asyncio.sleep(_BETWEEN_READS_SECONDS)
                await next_hint()


_feeds: dict[tuple[int, bool], _Feed] = {}


async def watch_room(room_id: int, for_lecturer: bool) -> AsyncGenerator[str, None]:
    """States as JSON. A slow client skips to the latest."""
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
