"""The classroom's pages, and the lecturer's control of a room."""

from urllib.parse import urlsplit

import segno
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from predictor import DwellmapError, InputError
from webapp.classroom import rooms
from webapp.classroom.lessons import LESSONS
from webapp.database import query
from webapp.examples import EXAMPLES
from webapp.fair_use.clients import client_of
from webapp.fair_use.quotas import admit_storage
from webapp.models import Room
from webapp.views.error_responses import error_response, form_page
from webapp.views.forms import JoinForm, OptionsForm, SteerForm, TextForm
from webapp.views.lookups import find_room
from webapp.views.scoring import score_form

_NO_COOKIE = "A room needs its one cookie to tell browsers apart. Allow cookies for this site."


@require_http_methods(["GET", "HEAD", "POST"])
async def classroom(request: HttpRequest) -> HttpResponse:
    """The classroom page. A post opens a room."""
    form, failure, client = TextForm.filled(EXAMPLES["en"]), None, client_of(request)
    if request.method == "POST":
        form = TextForm(request.POST)
        try:
            if not client.is_browser:
                raise InputError(_NO_COOKIE)
            await query(admit_storage, client)
            scored = await score_form(form, client, limit=rooms.MAX_CHARACTERS)
            return redirect("room", (await query(rooms.open_room, client, scored)).code)
        except DwellmapError as error:
            failure = error_response(error)
    own = Room.kept().filter(session=client.session).order_by("-pk").values_list("code", flat=True)
    context = {
        "lessons": LESSONS,
        "form": form,
        "own_rooms": await query(lambda: list(own[:5])) if client.is_browser else [],
    }
    return await sync_to_async(form_page)(request, "classroom.html", context, failure)


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    code = JoinForm(request.GET).lenient("code")
    return redirect("room", code) if code else render(request, "join.html")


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
    return render(
        request, "lecturer.html", context | {"qr": SafeString(drawn), "form": OptionsForm()}
    )


@require_POST
async def steer(request: HttpRequest, code: str) -> HttpResponse:
    found = await query(find_room, code, client := client_of(request))
    if not rooms.lectures(client, found):
        raise PermissionDenied("Only the browser that opened this room can steer it.")
    action = SteerForm(request.POST).checked()["action"]
    if action == "text":
        scored = await score_form(TextForm(request.POST), client, limit=rooms.MAX_CHARACTERS)
        await query(rooms.next_text, found.pk, scored)
    elif action == "close":
        await query(rooms.close, found.pk)
    else:
        await query(rooms.reveal, found.pk, action == "reveal")
    return HttpResponse(status=204)
