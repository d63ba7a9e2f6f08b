import csv
import re

from playwright.sync_api import expect

from predictor import predict
from tests.support.texts import assert_same, numbers, sentences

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
    assert [role.input_value() for role in roles.all()] == ["item", "condition", "none", "text"]
    page.get_by_label("Häufigkeit").select_option("condition")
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
    page.wait_for_url("**/upload")
    assert site.http.get(link).status_code == 404


def test_a_bad_file_names_its_line(site, page, write):
    upload(page, site, write("item,text\n1,Yes, no.\n"))
    expect(page.get_by_role("alert")).to_contain_text("line 2")
