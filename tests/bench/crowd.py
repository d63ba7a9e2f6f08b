"""Many clients at once. Each has a session of its own, and all share one forwarded address."""

import asyncio
import json
import random
import statistics
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import httpx
import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from tests.bench import corpus
from tests.bench.figures import Figure, Sizes, resident_mb
from tests.bench.tables import command_seconds, downloaded_rows
from tests.support.deployment import Deployment, deployment
from webapp.examples import EXAMPLES

BEHIND_A_PROXY = {"DWELLMAP_TRUSTED_PROXIES": "127.0.0.1"}
_CAMPUS = {"X-Forwarded-For": "192.0.2.1"}
_BETWEEN_PASTES_SECONDS = 20


class Visitor:
    """Does what the page's scripts do."""

    def __init__(self, site: Deployment) -> None:
        self._sockets = site.url.replace("http", "ws")
        # Plain HTTP, so there are no certificates to load.
        self.http = httpx.AsyncClient(
            base_url=site.url, headers=_CAMPUS, timeout=120, trust_env=False, verify=False
        )

    def socket(self, path: str) -> connect:
        cookie = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        headers = {**_CAMPUS, "Cookie": cookie}
        return connect(
            self._sockets + path, additional_headers=headers, proxy=None, open_timeout=60
        )

    async def paste(self, text: str) -> bool:
        """Whether every word came back, once and in order."""
        created = (await self.http.post("/pastes", json={"text": text})).raise_for_status().json()
        updates = [created["update"] or {"chunks": [], "last": False}]
        if not updates[0]["last"]:
            path = f"{created['url']}/socket?after={len(updates[0]['chunks'])}"
            async with self.socket(path) as socket:
                updates += [json.loads(message) async for message in socket]
        words = [w["text"] for update in updates for c in update["chunks"] for w in c["words"]]
        return words == text.split()


async def _visitors(site: Deployment, count: int, path: str = "/privacy") -> list[Visitor]:
    visitors = [Visitor(site) for _ in range(count)]
    for visitor in visitors:
        (
            await visitor.http.get(path, headers={"Accept": "text/html"}, follow_redirects=True)
        ).raise_for_status()
    return visitors


async def _class(
    site: Deployment, students: int
) -> tuple[str, list[Visitor], list[ClientConnection]]:
    """A room, those in it with the lecturer first, and an open socket for each."""
    (lecturer,) = await _visitors(site, 1)
    opened = await lecturer.http.post("/classroom", data={"text": f"{EXAMPLES['en']} " * 8})
    url = opened.headers["Location"]
    visitors = [lecturer, *await _visitors(site, students, url)]
    return url, visitors, await asyncio.gather(*(v.socket(f"{url}/socket") for v in visitors))


async def _heard(socket: ClientConnection, **wanted: Any) -> float:
    while not wanted.items() <= json.loads(await socket.recv()).items():
        pass
    return time.perf_counter()


async def _leave(visitors: list[Visitor], sockets: Sequence[ClientConnection] = ()) -> None:
    await asyncio.gather(*(socket.close() for socket in sockets))
    await asyncio.gather(*(visitor.http.aclose() for visitor in visitors))


def burst(sizes: Sizes) -> Iterator[Figure]:
    """Different 150-word pastes, all sent at once to the one-process app."""
    count, texts = sizes.sockets // 2, corpus.pastes(150, seed=6)

    async def all_at_once() -> tuple[float, int]:
        visitors = await _visitors(site, count)
        for text in islice(texts, 6):
            await visitors[0].paste(text)
        own_texts, started = list(islice(texts, count)), time.perf_counter()
        whole = await asyncio.gather(*map(Visitor.paste, visitors, own_texts))
        seconds = time.perf_counter() - started
        await _leave(visitors)
        return seconds, whole.count(False)

    with deployment(False, **BEHIND_A_PROXY) as site:
        by_command, _ = command_seconds(
            site, corpus.write_table(site.folder, 150 * count), "adapter"
        )
        site.ready()
        seconds, lost = asyncio.run(all_at_once())
    yield Figure(f"The command on {150 * count:,} words, with its start-up", by_command, "s")
    yield Figure(f"{count} pastes at once", seconds, "s")
    yield Figure("  against the command", seconds / by_command, "x", at_most=1.5)
    yield Figure("  not whole", lost, "pastes", at_most=0)


def room(sizes: Sizes) -> Iterator[Figure]:
    """Every student has tapped, and has a socket open, when the lecturer reveals."""

    async def lecture() -> list[float]:
        url, (lecturer, *students), (own, *sockets) = await _class(site, sizes.sockets)
        taps = [{"round": 1, "picks": [n % 40, 100]} for n in range(len(students))]
        await asyncio.gather(
            *(s.http.post(f"{url}/picks", json=tap) for s, tap in zip(students, taps, strict=True))
        )
        await _heard(own, answered=len(students))
        hearing = asyncio.gather(*(_heard(socket, state="revealed") for socket in sockets))
        started = time.perf_counter()
        await lecturer.http.post(f"{url}/steer", data={"action": "reveal"})
        times = [moment - started for moment in await hearing]
        await _leave([lecturer, *students], [own, *sockets])
        return times

    for setting, services in (("one process", False), ("over Redis", True)):
        with deployment(services, **BEHIND_A_PROXY) as site:
            site.ready()
            times = asyncio.run(asyncio.wait_for(lecture(), 120))
        yield Figure(
            f"The reveal reaches {len(times)} sockets, {setting}", max(times), "s", at_most=1
        )


def load(sizes: Sizes) -> Iterator[Figure]:
    """Beside two uploads, each client keeps a socket open and pastes 150 words every 20 s or so."""
    texts, draw = corpus.pastes(150, seed=7), random.Random(0)
    times: list[float] = []
    lost: list[str] = []

    async def keep_pasting(visitor: Visitor, ends: float) -> None:
        await asyncio.sleep(draw.uniform(0, min(_BETWEEN_PASTES_SECONDS, sizes.load_seconds / 2)))
        while (started := time.perf_counter()) < ends:
            if not await visitor.paste(text := next(texts)):
                lost.append(text)
            times.append(time.perf_counter() - started)
            rest = draw.uniform(0.5, 1.5) * _BETWEEN_PASTES_SECONDS - times[-1]
            await asyncio.sleep(min(rest, ends - time.perf_counter() + 0.01))

    async def crowd() -> None:
        url, visitors, sockets = await _class(site, sizes.sockets)
        ends = time.perf_counter() + sizes.load_seconds
        await asyncio.gather(*(keep_pasting(visitor, ends) for visitor in visitors[1:]))
        await visitors[0].http.post(f"{url}/steer", data={"action": "reveal"})
        await asyncio.gather(*(_heard(socket, state="revealed") for socket in sockets))
        await _leave(visitors, sockets)

    with deployment(services=True, **BEHIND_A_PROXY) as site:
        tables = [
            corpus.write_table(site.folder, sizes.words, seed).read_bytes() for seed in (1, 2)
        ]
        with resident_mb(*site.ready()) as memory:
            jobs = [site.upload(table, predictor="adapter").headers["Location"] for table in tables]
            asyncio.run(crowd())
        meanwhile = sum(site.http.get(job).json()["done_words"] for job in jobs)
        missing = sum(abs(sizes.words - downloaded_rows(site, job)) for job in jobs)
    yield Figure(
        f"Pastes by {sizes.sockets} clients in {sizes.load_seconds} s", len(times), "pastes"
    )
    yield Figure("  not whole", len(lost), "pastes", at_most=0)
    yield Figure("  time to all colours, median", 1000 * statistics.median(times), "ms")
    yield Figure("  time to all colours, p95", 1000 * float(np.percentile(times, 95)), "ms")
    yield Figure("Words of the two uploads scored meanwhile", meanwhile, "words")
    yield Figure("  missing or doubled at the end", missing, "rows", at_most=0)
    for name, samples in zip(("web", "worker"), memory, strict=True):
        for number, part in enumerate(np.array_split(np.array(samples), 5), 1):
            yield Figure(f"Peak memory, {name}, in fifth {number} of the run", part.max(), "MB")
