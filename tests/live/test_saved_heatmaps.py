"""A heatmap from Python against the site's, in a browser."""

from xml.etree import ElementTree

import pytest

from predictor import predict
from tests.support.pages import coloured, downloaded
from webapp.examples import EXAMPLES

SVG = "{http://www.w3.org/2000/svg}"
COLOURS = (
    "all => all.map(word => [word.outerHTML.split('\"')[1], getComputedStyle(word).background])"
)


def test_html_has_the_pages_markup_and_colours_and_leaves_its_host_alone(site, new_page):
    page, notebook = new_page(java_script_enabled=False), new_page()
    page.goto(site.url)
    host = '<p class="word heat20 legend">Other output</p>'
    notebook.set_content(host + predict(EXAMPLES["en"])._repr_html_())
    ours = notebook.eval_on_selector_all(".heatmap .word", COLOURS)
    assert ours == page.eval_on_selector_all(".heatmap .word", COLOURS)
    assert len({colour for _, colour in ours}) > 5
    assert "oklch" not in notebook.eval_on_selector_all("p", COLOURS)[0][1]


@pytest.mark.parametrize(("title", "key"), [("Total time", "total"), ("Skipped", "skipped")])
def test_svg_has_the_colours_of_the_pages_own_export(site, page, title, key):
    def fills(svg):
        boxes = ElementTree.fromstring(svg).find(f"{SVG}g")
        return [channel for box in boxes for channel in bytes.fromhex(box.get("fill")[1:])]

    page.goto(site.url)
    coloured(page)
    page.get_by_role("radio", name=title).check()
    result, exported = predict(EXAMPLES["en"]), downloaded(page, "SVG")
    assert fills(result.heatmap(key).to_svg()) == pytest.approx(fills(exported), abs=2)
    assert f"English · {result['model']}<" in exported.decode()
