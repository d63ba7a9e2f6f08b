import csv
import re
from itertools import pairwise

import openpyxl
import pytest
from playwright.sync_api import expect

from predictor import predict
from tests.support.needs import ROOT
from tests.support.sheets import CHECKS, SHEETS, frame
from tests.support.texts import assert_same, numbers, sentences

SAMPLE = ROOT / "static/sample-2x2.csv"
NOUNS = {"kurz": "café", "lang": "crème brûlée"}
VERBS = {"häufig": "liked", "selten": "craved"}


def upload(page, site, path):
    page.goto(f"{site.url}/upload")
    page.set_input_files("[name=file]", path)
    page.get_by_role("button", name="Upload").click()


def test_a_two_by_two_sheet_from_upload_to_download(site, page, write):
    rows = [
        [f"{item:03}", size, frequency, f"Then, she {verb} | the {noun} | today. {ending}"]
        for item, ending in enumerate(sentences(400))
        for size, noun in NOUNS.items()
        for frequency, verb in VERBS.items()
    ]
    lines = ["Item;Condition;Häufigkeit;Sentence", *map(";".join, rows)]
    upload(page, site, write("\r\n".join(lines), "Stimuli ü.csv", "cp1252"))

    expect(page.locator("tbody")).to_contain_text("crème brûlée")
    roles = page.locator("[name=role]")
    assert [it.input_value() for it in roles.all()] == ["item", "condition", "condition", "text"]
    page.get_by_role("button", name="Score").click()
    expect(page.locator("#state")).to_have_text(re.compile(r"of 2\d,\d+ words, about .* left"))

    expect(page.locator("#regions .key li")).to_have_text(
        [f"{s} / {f}" for s in NOUNS for f in VERBS]
    )
    expect(page.locator("#regions .plot circle")).to_have_count(4 * 3)
    expect(page.locator("#confounds")).to_contain_text("the café | the crème brûlée")
    page.locator("[data-text='3']").click()
    expect(page.locator("#heatmap")).to_contain_text("liked the crème brûlée today.")

    page.goto(page.url)
    with page.expect_download() as started:
        page.get_by_role("link", name="CSV").click()
    assert started.value.suggested_filename == "Stimuli ü-dwellmap.csv"
    scored = list(csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines()))
    firsts = [list(row.values())[:4] for row in scored if row["word_number"] == "1"]
    assert firsts == rows
    words = predict(rows[0][3].replace(" | ", " "))["words"]
    assert_same(numbers(scored[: len(words)], "pred_"), numbers(words))


def test_observed_times_are_plotted_and_cells_stay_text(site, page, write):
    words = ["<img/src=x/onerror=alert(1)>", *" ".join(sentences(3)).split()]
    lines = [f"<b>1</b>,{word},{200 + 20 * len(word)}" for word in words]
    upload(page, site, write("item,word,TRT\n" + "\n".join(lines)))
    page.get_by_role("button", name="Score").click()
    expect(page.locator("#fit .dots circle")).to_have_count(len(words))
    expect(page.locator("#slowest")).to_contain_text(words[0])
    expect(page.locator("#viewing")).to_contain_text("<b>1</b>")
    expect(page.locator("main img, main b")).to_have_count(0)


def test_a_job_can_be_cancelled_started_again_and_deleted(site, page, write):
    upload(page, site, write("text\n" + "\n".join(sentences(8000))))
    page.get_by_role("button", name="Score").click()
    page.locator(".word").first.wait_for()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#state")).to_contain_text("Cancelled")
    page.get_by_role("link", name="Change columns").click()
    page.select_option("[name=predictor]", "forest")
    page.get_by_role("button", name="Score").click()
    expect(page.locator("#state")).to_contain_text("Done, with the forest")
    link = page.url
    page.get_by_role("button", name="Delete now").click()
    assert site.http.get(link).status_code == 200
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("have been deleted")
    assert site.http.get(link).status_code == 404


def test_a_bad_file_names_its_line(site, page, write):
    upload(page, site, write("item,text\n1,Yes, no.\n"))
    expect(page.get_by_role("alert")).to_contain_text("line 2")


def score(page):
    page.select_option("[name=predictor]", "forest")
    page.get_by_role("button", name="Score").click()
    expect(page.locator("#reading")).to_be_visible()


def downloads(site, job):
    names = site.finished(job)["tables"]
    got = {it: site.http.get(f"{job}/download", params={"table": it}).text for it in ["", *names]}
    return frame(got.pop("")), {name: frame(text) for name, text in got.items()}


@pytest.mark.parametrize("name", CHECKS)
def test_a_labs_sheet_through_the_page_and_the_api(site, page, name):
    upload(page, site, SHEETS / name)
    score(page)
    files = {"file": (name, (SHEETS / name).read_bytes())}
    sent = site.http.post("/api/v1/jobs", files=files, data={"predictor": "forest"})
    for job in (f"/api/v1/jobs/{page.url.rpartition('/')[2]}", sent.headers["Location"]):
        rows, tables = downloads(site, job)
        CHECKS[name](rows, tables)
        assert site.http.get(job).json()["reading"] == tables["reading"].to_dict("records")
    expect(page.locator("#reading dd")).to_have_text(list(tables["reading"].decided))
    expect(page.locator(".checks li")).to_have_text(list(tables["checks"].message))


def test_a_job_that_scores_nothing_has_failed(site, page):
    upload(page, site, SHEETS / "japanese.csv")
    score(page)
    expect(page.locator("#state")).to_have_text("Failed.")
    expect(page.get_by_role("alert")).to_contain_text("looks like Japanese")
    expect(page.get_by_role("link", name="CSV")).to_have_count(0)


def test_the_preview_offers_sheets_and_header_rows(site, page, tmp_path):
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "Dogs bark."), (book.create_sheet("Two"), "Cats purr.")):
        for row in (["item", "text"], ["number", "sentence"], [1, text]):
            sheet.append(row)
    book.save(path := tmp_path / "two.xlsx")
    assert "Settle it with `sheet`" in site.upload(path.read_bytes()).json()["error"]
    upload(page, site, path)
    expect(page.get_by_role("alert")).to_contain_text("Name the sheet")
    page.select_option("select[name=sheet]", "Two")
    expect(page.locator(".preview")).to_contain_text("Cats purr.")
    page.select_option("select[name=header_row]", "2")
    expect(page.locator(".preview th").first).to_contain_text("number")
    expect(page.locator("select[name=header_row]")).to_be_focused()
    score(page)
    job = f"/api/v1/jobs/{page.url.rpartition('/')[2]}"
    assert [row["word"] for row in site.rows(job)] == ["Cats", "purr."]
    assert "two-Two-dwellmap" in site.http.get(f"{job}/download").headers["Content-Disposition"]

    page.get_by_role("link", name="Change columns").click()
    page.select_option("select[name=sheet]", "Sheet")
    expect(page.locator(".preview")).to_contain_text("Dogs bark.")
    assert [row["word"] for row in site.rows(job)] == ["Cats", "purr."]  # Looking changes nothing.
    score(page)
    assert [row["word"] for row in site.rows(job)][-2:] == ["Dogs", "bark."]


def test_a_wrong_role_is_named_and_the_choices_stay(site, page):
    upload(page, site, SAMPLE)
    page.locator("[name=role]").last.select_option("sentence")
    page.select_option("[name=language]", "en")
    page.select_option("[name=predictor]", "forest")
    for meant in ("1:length", "1:frequency", "2:frequency"):
        page.check(f"[value='{meant}']")
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("alert")).to_contain_text("'sentence' holds sentences")
    expect(page.locator("[name=language]")).to_have_value("en")
    expect(page.locator("[name=predictor]")).to_have_value("forest")
    page.locator("[name=role]").last.select_option("text")
    score(page)
    expect(page.locator("#confounds tbody tr")).to_have_text([re.compile("dog . the wolfhound")])
    page.get_by_role("link", name="Change columns").click()
    expect(page.locator("[name=intended]:checked")).to_have_count(3)


def test_score_sent_twice_leads_to_the_job_and_a_change_to_its_cancel(site, page, write):
    upload(page, site, write("text\n" + "\n".join(sentences(8000))))
    expect(page.locator(".preview")).to_be_visible()
    twice = [site.http.post(page.url, data={"role": "text"}) for _ in range(2)]
    assert [it.status_code for it in twice] == [302, 302]
    page.select_option("[name=predictor]", "forest")
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("link", name="See its progress")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("link", name="See its progress")).to_have_count(0)


def test_a_browser_finds_and_deletes_its_own_uploads(site, new_page):
    page, other = new_page(), new_page()
    upload(page, site, SAMPLE)
    expect(page).to_have_title(re.compile("^sample-2x2.csv"))
    expect(page.locator("footer")).to_contain_text("This file and its results are kept until")
    assert page.context.cookies()[0]["expires"] > 0
    for visitor in (page, other):
        visitor.goto(f"{site.url}/upload")
    expect(other.locator("#recent")).to_have_count(0)
    page.locator("#recent").get_by_role("link", name="sample-2x2.csv").click()
    page.get_by_role("button", name="Delete now").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("have been deleted")
    expect(page.locator("#recent")).to_have_count(0)


def test_a_summary_that_fails_to_load_is_said_and_tried_again(site, page):
    page.route("**/insights", lambda route: route.abort())
    upload(page, site, SAMPLE)
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_role("alert")).to_contain_text("downloads could not be loaded")
    page.unroute("**/insights")
    expect(page.get_by_role("link", name="CSV")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_many_texts_are_searched_and_paged_without_losing_the_focus(site, page, write):
    upload(
        page,
        site,
        write("item,text\n" + "".join(f"i{n},{it}\n" for n, it in enumerate(sentences(95)))),
    )
    score(page)
    page.get_by_label("Page").fill("9")
    page.keyboard.press("Enter")
    expect(page.locator("#texts")).to_contain_text("81 to 90 of 95")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#texts")).to_contain_text("91 to 95 of 95")
    expect(page.get_by_role("button", name="Next")).to_be_focused()
    page.get_by_label("Find").fill("I42")
    expect(page.locator("#texts td:first-child")).to_have_text(["i42"])


@pytest.mark.parametrize("width", [360, 1280])
def test_long_region_names_do_not_run_into_each_other(site, page, write, width):
    page.set_viewport_size({"width": width, "height": 800})
    rows = (f"1,a rather long name {n},{word}\n" for n, word in enumerate(sentences(1)[0].split()))
    upload(page, site, write("item,region,word\n" + "".join(rows)))
    score(page)
    labels = [it.bounding_box() for it in page.locator(".plot g > text:visible").all()]
    assert len(labels) == page.locator("ol.by-number li:visible").count() == 10
    assert all(a["x"] + a["width"] < b["x"] and a["height"] > 12 for a, b in pairwise(labels))
