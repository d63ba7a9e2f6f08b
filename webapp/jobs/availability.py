"""Which predictors the workers can run right now."""

import time
from functools import lru_cache
from typing import Literal, NotRequired, TypedDict

from django.conf import settings
from redis import Redis, RedisError

from webapp.models import Worker

State = Literal["ready", "loading", "compiling", "downloading", "unavailable", "no worker"]
_BEST_FIRST: list[State] = ["ready", "loading", "compiling", "downloading", "unavailable"]


class Availability(TypedDict):
    state: State
    version: NotRequired[str]
    progress: NotRequired[float]
    reason: NotRequired[str]


def reports(predictor: str) -> list[Availability]:
    return [worker.predictors[predictor] for worker in Worker.alive()]


def availability(predictor: str) -> Availability:
    """What the best placed worker reports."""
    nobody: Availability = {"state": "no worker"}
    return min(reports(predictor), key=lambda r: _BEST_FIRST.index(r["state"]), default=nobody)


def queue_obstacle() -> str:
    """Why the queue cannot be used, or nothing. Redis is asked at most once a second."""
    return _queue_obstacle(int(time.monotonic())) if settings.REDIS_URL else ""


@lru_cache(maxsize=1)
def _queue_obstacle(second: int) -> str:
    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=0.5, retry=None) as server:
            server.ping()
    except RedisError:
        return "The site's queue cannot be reached. Scoring goes on when it is back."
    return ""


def obstacle(report: Availability) -> str:
    """Why there will be no answer within moments, or nothing if there will."""
    if report["state"] == "no worker":
        return "No worker is running. Whoever runs this site needs to start `dwellmap worker`."
    if report["state"] == "downloading":
        return f"The adapter's models are still downloading ({report['progress']:.0%})."
    return report.get("reason", "")
