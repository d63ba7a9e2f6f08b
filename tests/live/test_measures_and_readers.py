"""The first-pass measures, surprisal and the groups of readers, through the site."""

import csv
import io
import shutil

import pytest
from playwright.sync_api import expect

from predictor import predict
from predictor.options import SHIPPED
from tests.support.news import paragraph
from tests.support.pages import coloured, downloaded, heats, paste
from tests.support.site import Site
from tests.support.texts import SENTENCES

TEXT = SENTENCES["en"]


def test_a_long_paste_has_the_surprisal_of_the_whole_text(site):
    text = f"{paragraph('en')}\n\n" * 30
    answer, wanted = site.predict(text).json()["words"], predict(text)["words"]
    assert len(wanted) > 1300  # Three chunks, and two of the language model's windows.
    for name in ("surprisal", "go_past_ms"):
        found = [word[name] for word in answer]
        assert found == pytest.approx([word[name] for word in wanted], rel=1e-3, abs=2e-3)


def test_the_api_and_uploads_take_readers(site):
    wanted = predict(TEXT, predictor="forest", readers="l2")
    assert site.predict(TEXT, predictor="forest", readers="l2").json() == wanted
    job = site.upload(f"text\n{TEXT}\n", predictor="forest", readers="l2").headers["Location"]
    rows = [(float(row["pred_gaze_ms"]), row["pred_readers"]) for row in site.rows(job)]
    assert rows == [(word["gaze_ms"], "l2") for word in wanted["words"]]


def test_readers_that_the_model_lacks_are_refused(site):
    table, listed = f"text\n{SENTENCES['de']}\n", "l2 for Danish and English; dyslexic for Danish"
    for answer in (
        site.predict(SENTENCES["de"], readers="l2"),
        site.upload(table, readers="l2", language="de"),
    ):
        assert (answer.status_code, listed in answer.json()["error"]) == (400, True)
    assert listed in site.finished(site.upload(table, readers="l2").headers["Location"])["error"]
    assert "Unknown field 'lm'" in site.predict(TEXT, lm="gpt2").json()["error"]


def test_the_page_colours_by_each_measure_for_the_chosen_readers(site, page):
    page.goto(site.url)
    page.select_option("[name=readers]", "l2")
    paste(page, TEXT)
    expect(page.locator("#heatmap")).to_have_text(TEXT)
    coloured(page)
    expect(page.locator("#about")).to_contain_text("second-language readers")
    words = predict(TEXT, readers="l2")["words"]
    for title, name, top in (("Regressions", "regress_prob", 0.5), ("Surprisal", "surprisal", 20)):
        page.get_by_role("radio", name=title).check()
        wanted = [min(word[name] / top, 1) for word in words]
        assert [heat for _, heat in heats(page)] == pytest.approx(wanted, abs=0.002)
    page.locator(".word").nth(1).click()
    expect(page.locator("#card")).to_contain_text(f"{words[1]['surprisal']:.1f} bits")
    rows = csv.DictReader(io.StringIO(downloaded(page, "CSV").decode("utf-8-sig")))
    assert [float(row["pred_go_past_ms"]) for row in rows] == [w["go_past_ms"] for w in words]

    expect(page.locator(".lacking")).to_be_hidden()
    page.select_option("[name=predictor]", "forest")
    expect(page.get_by_text("Words without colour have no surprisal")).to_be_visible()


def test_a_site_whose_folder_holds_one_predictor_uses_that(tmp_path, page):
    shutil.copytree(SHIPPED / "forest", tmp_path / "models/forest")
    with Site(tmp_path, DWELLMAP_MODEL_DIR=str(tmp_path / "models")) as site:
        site.serve()
        site.wait_for("forest")
        assert site.predict(TEXT).json() == predict(TEXT, predictor="forest")
        page.goto(site.url)
        paste(page, TEXT)
        coloured(page)
        expect(page.locator("#about")).not_to_contain_text("standing in")
        expect(page.locator("#availability")).to_be_hidden()
        expect(page.get_by_role("radio", name="Surprisal")).to_have_count(0)
