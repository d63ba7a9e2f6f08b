"""The classroom's pages, and what a room's screens send and ask for."""

from urllib.parse import urlsplit

import segno
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from predictor import DwellmapError, InputError
from webapp.classroom import rooms
from webapp.classroom.lessons import LESSONS
from webapp.classroom.state import read_state
from webapp.database import query
from webapp.examples import EXAMPLES
from webapp.fair_use.clients import client_of
from webapp.fair_use.quotas import admit_storage
from webapp.models import Room
from webapp.views.endpoints import endpoint, json_object
from webapp.views.refusals import form_page, refusal_for
from webapp.views.scoring import Choice, scored

_NO_COOKIE = "A room needs its one cookie to tell browsers apart. Allow cookies for this site."


@endpoint("GET", "HEAD", "POST")
async def classroom(request: HttpRequest) -> HttpResponse:
    """A post opens a room."""
    choice, refusal, client = Choice(EXAMPLES["en"]), None, client_of(request)
    if request.method == "POST":
        choice = Choice.posted(request.POST)
        try:
            if not client.is_browser:
                raise InputError(_NO_COOKIE)
            await query(admit_storage, client)
            shown = await scored(choice, client, limit=rooms.MAX_CHARACTERS)
            return redirect("room", (await query(rooms.open_room, client, shown)).code)
        except DwellmapError as error:
            refusal = refusal_for(error)
    own = Room.kept().filter(session=client.session).order_by("-pk").values_list("code", flat=True)
    context = {
        "lessons": LESSONS,
        "choice": choice,
        "own_rooms": await query(lambda: list(own[:5])) if client.is_browser else [],
    }
    return await sync_to_async(form_page)(request, "classroom.html", context, refusal)


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    """A code is taken as people type it: in any case, with spaces or hyphens."""
    code = "".join(c for c in request.GET.get("code", "")[:40] if c.isascii() and c.isalnum())
    return redirect("room", code.upper()) if code else render(request, "join.html")


@require_safe
def room(request: HttpRequest, code: str) -> HttpResponse:
    client = client_of(request)
    if not client.is_browser:  # As after scanning the QR code. This response sets the cookie.
        if "again" in request.GET:
            raise InputError(_NO_COOKIE)
        return redirect(f"{reverse('room', args=[code])}?again")
    found = rooms.join(code.upper(), client)
    if found is None:
        problem = "There is no open room with this code. Check it, and try again."
        return render(request, "join.html", {"problem": problem, "code": code}, status=404)
    if not rooms.lectures(client, found):
        picks = found.students.filter(session=client.session).values_list("picks", flat=True)
        own = {"round": found.round, "picks": picks.first() or []}
        return render(request, "student.html", {"room": found, "own": own})

    site = f"{request.scheme}://{request.get_host()}"
    only_here = split_domain_port(request.get_host())[0] in settings.OWN_HOSTS
    if only_here and settings.NETWORK_URLS:
        site, only_here = settings.NETWORK_URLS[0], False
    qr = segno.make(site + reverse("room", args=[found.code]), micro=False)
    drawn = qr.svg_inline(
        omitsize=True, light="#fff", border=3, title="A QR code that joins the room"
    )
    context = {"room": found, "only_here": only_here, "host": urlsplit(site).netloc}
    return render(request, "lecturer.html", context | {"qr": SafeString(drawn)})


@endpoint("GET")
async def updates(request: HttpRequest, code: str) -> JsonResponse:
    found = await query(_own, request, code)
    return JsonResponse(
        await query(read_state, found.pk, rooms.lectures(client_of(request), found))
    )


@endpoint("POST")
async def picks(request: HttpRequest, code: str) -> HttpResponse:
    body, found = json_object(request.body, "The body"), await query(_own, request, code)
    await query(rooms.pick, found.pk, client_of(request), body.get("round"), body.get("picks"))
    return HttpResponse(status=204)


@endpoint("POST")
async def steer(request: HttpRequest, code: str) -> HttpResponse:
    found, action = await query(_own, request, code), request.POST.get("action")
    if not rooms.lectures(client_of(request), found):
        raise PermissionDenied("Only the browser that opened this room can steer it.")
    if action in ("reveal", "hide"):
        await query(rooms.reveal, found.pk, action == "reveal")
    elif action == "text":
        choice = Choice.posted(request.POST)
        shown = await scored(choice, client_of(request), limit=rooms.MAX_CHARACTERS)
        await query(rooms.next_text, found.pk, shown)
    elif action == "close":
        await query(rooms.close, found.pk)
    else:
        raise InputError("The action must be reveal, hide, text or close.")
    return HttpResponse(status=204)


def _own(request: HttpRequest, code: str) -> Room:
    found = rooms.find_own(code, client_of(request))
    if found is None:
        raise Http404
    return found
