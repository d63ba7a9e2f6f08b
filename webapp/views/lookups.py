"""Finds what a URL names, or raises Http404."""

from django.http import Http404

from webapp.classroom.rooms import find_own
from webapp.fair_use.clients import Client
from webapp.models import Job, Room


def find_job(token: str, kind: Job.Kind | None = None) -> Job:
    job = Job.kept().filter(token=token).first()
    if job is None or kind not in (None, job.kind):
        raise Http404
    return job


def find_room(code: str, client: Client) -> Room:
    """The room, for its lecturer or a student who has joined it."""
    room = find_own(code, client)
    if room is None:
        raise Http404
    return room
