import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from predictor import predict
from tests.support.pages import heats, open_room, total_heat
from tests.support.site import Site

TEXT = "The old lighthouse keeper grew extraordinarily good potatoes on the <b>island that year."
PHONE = {"viewport": {"width": 390, "height": 800}}


def tap(student, *numbers):
    for number in numbers:
        student.locator("#guesses .word").nth(number).tap()


def test_a_lecturer_and_three_students(site, page, new_page):
    code = open_room(page, site, TEXT)
    expect(page.locator("#qr svg")).to_be_visible()
    typing, scanning, polling = students = [new_page(**PHONE) for _ in range(3)]
    frames = []
    scanning.on(
        "websocket", lambda s: s.on("framereceived", lambda f: frames.append(json.loads(f)))
    )
    polling.route_web_socket("**/socket?*", lambda socket: socket.close())
    typing.goto(f"{site.url}/join")
    typing.fill("[name=code]", f" {code[:3].lower()}-{code[3:]}")
    typing.get_by_role("button", name="Join").click()
    for student in (scanning, polling):
        student.goto(f"{site.url}/rooms/{code}")
    expect(page.locator("#count")).to_have_text("0 of 3 have tapped")

    tap(typing, 0, 2, 5, 7)  # The fourth tap takes the first back.
    tap(scanning, 5, 2, 2)
    polling.locator("#guesses .word").first.focus()
    for key in ["ArrowRight"] * 5 + ["Enter"]:
        polling.keyboard.press(key)
    expect(page.locator("[data-taps='3']")).to_have_text("extraordinarily")
    expect(page.locator("[data-taps='1']")).to_have_text(["lighthouse", "potatoes"])
    typing.reload()
    expect(typing.get_by_role("button", pressed=True)).to_have_count(3)
    assert frames
    assert not any({"heats", "taps"} & set(frame) for frame in frames)

    page.get_by_role("button", name="Reveal the model").click()
    words, taps = predict(TEXT)["words"], [0, 0, 1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 0]
    r = np.corrcoef(taps, [word["trt_ms"] for word in words])[0, 1]
    late = new_page(**PHONE)
    late.goto(f"{site.url}/rooms/{code}")
    for screen in (page, *students, late):
        expect(screen.locator("#agreement")).to_contain_text(f"r = {r:.2f}")
        found = [heat for _, heat in heats(screen, "#model")]
        assert found == pytest.approx([total_heat(word) for word in words], abs=0.001)

    page.get_by_text("Use another text").click()
    page.fill("#text", "שלום לכל הילדים בכיתה.")
    page.get_by_role("button", name="Start a new round").click()
    expect(typing.locator("#guesses")).to_have_attribute("dir", "rtl")
    expect(typing.get_by_role("button", pressed=True)).to_have_count(0)
    expect(page.locator("#count")).to_have_text("0 of 4 have tapped")
    page.get_by_role("button", name="Present").click()
    page.keyboard.press("PageDown")
    expect(late.locator("#agreement")).to_contain_text("Nobody tapped")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Close the room").click()
    for student in students:
        expect(student.get_by_role("alert")).to_have_text("This room has closed.")


def test_only_the_lecturer_steers_and_only_those_inside_see(site, page, new_page):
    room = f"{site.url}/rooms/{open_room(page, site, TEXT)}"
    student, stranger = new_page(), new_page()
    student.goto(room)
    stranger.goto(site.url)

    def statuses(visitor):
        return [
            visitor.request.post(f"{room}/steer", form={"action": "reveal"}).status,
            visitor.request.get(f"{room}/updates").status,
            visitor.request.post(f"{room}/picks", data={"round": 1, "picks": [1]}).status,
        ]

    assert statuses(student) == [403, 200, 204]
    assert statuses(stranger) == [404, 404, 404]
    foreign = {"Origin": "http://127.0.0.1:1"}
    assert (
        page.request.post(f"{room}/steer", form={"action": "close"}, headers=foreign).status == 403
    )
    for picks in ([1, 2, 3, 4], [13], [-1], ["1"], None):
        assert (
            student.request.post(f"{room}/picks", data={"round": 1, "picks": picks}).status == 400
        )
    assert statuses(page) == [204, 200, 400]


def test_a_room_outlives_a_restart_and_names_the_network_address(tmp_path, forest_only, new_page):
    page, student = new_page(), new_page()
    with Site(tmp_path) as site:
        server = site.serve("--model", forest_only)
        site.wait_for("forest")
        code = open_room(page, site, TEXT)
        expect(page.locator(".notice")).to_contain_text("--host 0.0.0.0")
        student.goto(f"{site.url}/rooms/{code}")
        expect(student.locator("#guesses .word")).to_have_count(13)
        server.kill()
        expect(student.get_by_role("alert")).to_contain_text("cannot be reached")
        tap(student, 5)

        site.serve("--model", forest_only, "--host", "0.0.0.0")
        expect(page.locator("[data-taps='1']")).to_have_text("extraordinarily")
        page.get_by_role("button", name="Reveal the model").click()
        expect(student.locator("#model")).to_be_visible()
        page.reload()
        shared = re.search(r"http://(\S+)/ \(share this", site.log())
        address = shared[1] if shared else f"127.0.0.1:{site.port}"  # With no network at all.
        expect(page.locator("#address")).to_have_text(f"{address}/join")
