"""Jobs without threads: the queue is a list, and a test runs its messages one by one."""

import pytest

from predictor import load
from webapp.jobs import steps
from webapp.worker import heartbeat, tasks
from webapp.worker.predictors import SLOTS


class Queue(list):
    def step(self):
        tasks.work(*self.pop(0))

    def drain(self):
        while self:
            self.step()


@pytest.fixture
def queue(transactional_db, monkeypatch):
    messages = Queue()
    monkeypatch.setattr(steps.app, "send_task", lambda name, args, **_: messages.append(args))
    monkeypatch.setattr(SLOTS["forest"], "model", load("forest"))
    heartbeat.report_in()
    return messages


@pytest.fixture
def client(client, settings):
    settings.MIDDLEWARE = ["tests.support.gate.as_owner", *settings.MIDDLEWARE]
    return client
