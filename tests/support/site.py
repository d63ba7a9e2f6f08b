"""Real Dwellmap processes on loopback."""

import csv
import io
import os
import socket
import subprocess
import sys

import httpx

from tests.support.needs import until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Site:
    def __init__(self, folder, **environment):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"DWELLMAP_DATA_DIR": str(folder / "data")} | environment
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.http.close()
        for process in self.processes:
            process.kill()
            process.wait()
        print(self.log())
        assert error[0] or "Traceback" not in self.log()

    def log(self):
        return (self.folder / "log").read_text()

    def start(self, *arguments):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "webapp", *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        process = self.start("serve", "--port", self.port, *arguments)
        until(lambda: process.poll() is not None or self.status(), "the server")
        assert process.poll() is None
        return process

    def status(self):
        try:
            return self.http.get("/status").json()
        except httpx.TransportError:
            return None

    def wait_for(self, predictor, state="ready"):
        until(lambda: self.status()[predictor]["state"] == state, f"{predictor} to be {state}")

    def predict(self, text, **options):
        return self.http.post("/api/v1/predict", json={"text": text, **options})

    def paste(self, text, **options):
        return self.http.post("/pastes", json={"text": text, **options}).json()["url"]

    def upload(self, contents, name="table.csv", **form):
        files = {"file": (name, contents if isinstance(contents, bytes) else contents.encode())}
        return self.http.post("/api/v1/jobs", files=files, data={"predictor": "forest", **form})

    def finished(self, job):
        def ended():
            answer = self.http.get(job).json()
            return answer["state"] != "running" and answer

        return until(ended, "the job to end")

    def rows(self, job, **query):
        assert self.finished(job)["state"] == "done"
        text = self.http.get(f"{job}/download", params=query).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))
