"""Which predictors the workers can run right now."""

from typing import Literal, NotRequired, TypedDict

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


def obstacle(report: Availability) -> str:
    """Why there will be no answer within moments, or nothing if there will."""
    if report["state"] == "no worker":
        return "No worker is running. Whoever runs this site needs to start `dwellmap worker`."
    if report["state"] == "downloading":
        return f"The adapter's backbone is still downloading ({report['progress']:.0%})."
    return report.get("reason", "")
