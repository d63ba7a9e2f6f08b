"""The monitor: a private address for a process's probes and metrics. A worker has no other."""

import asyncio
import contextlib
import socket
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from django.db.models import Count, F, Sum
from django.http import HttpRequest, HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, exposition
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from predictor import PREDICTORS, InputError
from webapp.database import UNREACHABLE, query
from webapp.health import PROBES
from webapp.jobs.availability import reports
from webapp.models import Job, Room


class _Site(Collector):
    """The metrics that come from the database, and so are the same from every process."""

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


async def _metrics(request: HttpRequest) -> HttpResponse:
    return HttpResponse(await query(exposition.generate_latest), CONTENT_TYPE_LATEST)


async def _unknown(request: HttpRequest) -> HttpResponse:
    return HttpResponse("Ask for /live, /ready or /metrics.", "text/plain", 404)


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        view = (PROBES | {"metrics": _metrics}).get(self.path.removeprefix("/"), _unknown)
        response = asyncio.run(view(HttpRequest()))
        self.send_response(response.status_code)
        self.send_header("Content-Type", response["Content-Type"])
        self.end_headers()
        self.wfile.write(response.content)

    def log_message(self, format: str, *arguments: object) -> None:
        """Log nothing, as probes come every few seconds."""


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
