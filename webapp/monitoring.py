"""Liveness, readiness and Prometheus metrics, on an address apart from the site's."""

import contextlib
import socket
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from django.db import connection
from django.db.models import Count, F, Sum
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, Counter, Gauge, Histogram, exposition
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from predictor import PREDICTORS, InputError
from webapp.database import UNREACHABLE
from webapp.jobs.availability import reports
from webapp.models import Job, Room

RESPONSES = Counter("dwellmap_responses", "Responses of this process", ["status"])
SOCKETS = Gauge("dwellmap_open_sockets", "Sockets open to this process")
WORDS = Counter("dwellmap_scored_words", "Words that this process scored", ["predictor"])
STEP_SECONDS = Histogram("dwellmap_step_seconds", "The time that a step took", ["queue"])

CONDITIONS: list[Callable[[], str]] = []
"""Each says why this process is not ready, or nothing."""


def not_ready() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except UNREACHABLE:
        return "The database cannot be reached."
    return next(filter(None, (condition() for condition in CONDITIONS)), "")


class _Site(Collector):
    """What the database says, which is the same from every process."""

    def describe(self) -> list[Metric]:
        return []

    def collect(self) -> Iterator[Metric]:
        with contextlib.suppress(*UNREACHABLE):
            jobs = GaugeMetricFamily("dwellmap_running_jobs", "Unfinished jobs", labels=["kind"])
            words = GaugeMetricFamily("dwellmap_queued_words", "Words to score", labels=["kind"])
            left = Sum(F("total_words") - F("done_words"), default=0)
            for kind in Job.Kind.values:
                running = Job.objects.filter(state=Job.State.RUNNING, kind=kind)
                sums = running.aggregate(jobs=Count("pk"), words=left)
                jobs.add_metric([kind], sums["jobs"])
                words.add_metric([kind], sums["words"])
            ready = GaugeMetricFamily("dwellmap_ready_workers", "Workers", labels=["predictor"])
            for name in PREDICTORS:
                ready.add_metric([name], sum(r["state"] == "ready" for r in reports(name)))
            stored = sum(k.objects.aggregate(n=Sum("size", default=0))["n"] for k in (Job, Room))
            yield from (jobs, words, ready)
            yield GaugeMetricFamily("dwellmap_stored_bytes", "Counted towards the limit", stored)
            yield GaugeMetricFamily("dwellmap_open_rooms", "Rooms", Room.kept().count())


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        status, kind, body = 404, "text/plain", b"Ask for /live, /ready or /metrics."
        if self.path == "/metrics":
            status, kind, body = 200, CONTENT_TYPE_LATEST, exposition.generate_latest()
        elif self.path in ("/live", "/ready"):
            reason = not_ready() if self.path == "/ready" else ""
            status, body = (503, reason.encode()) if reason else (200, b"ok")
        connection.close()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        """Probes come every few seconds."""


def start_monitor(host: str, port: int) -> None:
    class Server(ThreadingTCPServer):  # HTTPServer would ask DNS for this machine's name.
        allow_reuse_address = daemon_threads = True
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    try:
        server = Server((host, port), _Handler)
    except OSError as error:
        raise InputError(
            f"Cannot listen on DWELLMAP_MONITOR_ADDRESS: {error}. Give each process its own."
        ) from error
    REGISTRY.register(_Site())
    threading.Thread(target=server.serve_forever, name="monitor", daemon=True).start()
