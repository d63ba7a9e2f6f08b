import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictor import InputError, load
from predictor.heatmap.typesetting import set_lines
from tests.support.texts import SENTENCES, sentences

SVG = "{http://www.w3.org/2000/svg}"


def drawn(text, language=None):
    """Each word's box and its text, from the SVG."""
    root = ElementTree.fromstring(load("forest").predict(text, language).heatmap().to_svg())
    boxes, letters, _ = root.findall(f"{SVG}g")
    return list(zip(boxes, letters, strict=True))


def test_text_stays_text_in_both_forms(tmp_path):
    text = 'We saw <script>alert(1)</script> & "$5" \ud800 \x01 here.'
    result = load("forest").predict(text, "en")
    for name in ("a.html", "a.SVG"):
        result.save(tmp_path / name)
        assert "<script" not in (tmp_path / name).read_text("utf-8")
    words = [letters.text for _, letters in drawn(text, "en")]
    assert words == ["We", "saw", "<script>alert(1)</script>", "&", '"$5"', "here."]
    assert not re.search("https?:|url\\(|src=", result._repr_html_())


def test_a_scale_is_named_by_its_key_or_its_measure(tmp_path):
    result = load("forest").predict("A phosphorescent dog.")
    html = result.heatmap("skipped").to_html()
    assert html == result.heatmap("fix_prob").to_html()
    shades = [round(20 * (1 - word["fix_prob"])) for word in result["words"]]
    assert list(map(int, re.findall(r'"word heat(\d+)"', html))) == shades
    assert result["model"] in html
    with pytest.raises(InputError, match="total, first, gaze, go-past, skipped, "):
        result.heatmap("zipf")
    with pytest.raises(InputError, match=r"\.html or \.svg"):
        result.save(tmp_path / "a.png")


def test_a_notebook_shows_the_start_of_a_long_text_and_a_file_all_of_it():
    result = load("forest").predict(" ".join(sentences(210)))
    assert result._repr_html_().count('<span class="word') == 2000
    assert "first 2,000 of 2,100 words" in result._repr_html_()
    assert result.heatmap().to_html().count('<span class="word') == 2100


@pytest.mark.parametrize(
    ("text", "language", "from_the_left"),
    [
        ("שלום New York עולם", "he", ["עולם", "New", "York", "שלום"]),
        ("Say שלום 2 עולם now", "en", ["Say", "עולם", "2", "שלום", "now"]),
        (SENTENCES["ar"], "ar", SENTENCES["ar"].split()[::-1]),
    ],
)
def test_each_script_runs_its_own_way(text, language, from_the_left):
    words = sorted(drawn(text, language), key=lambda word: float(word[0].get("x")))
    assert [letters.text for _, letters in words] == from_the_left


WORDS = st.sampled_from(["a", "World", "שלום", "12", "我们", "m" * 90, "किताब"])


@given(
    st.lists(st.tuples(WORDS, st.sampled_from([" ", "\n", "\n\n", ""])), min_size=1), st.booleans()
)
def test_every_letter_is_set_once_within_the_line_and_no_boxes_overlap(parts, rtl):
    text, words = "", []
    for word, gap in parts:
        words.append({"text": word, "start": len(text), "end": len(text) + len(word)})
        text += word + gap
    lines = list(set_lines(text, words, "rtl" if rtl else "ltr", 30))
    assert sorted("".join(b.text for line in lines for _, b in line)) == sorted(
        "".join(text.split())
    )
    for line in lines:
        edges = [
            0,
            *(
                x
                for left, box in sorted(line, key=lambda it: it[0])
                for x in (left, left + box.width)
            ),
            30,
        ]
        assert all(first <= second + 1e-9 for first, second in pairwise(edges))
