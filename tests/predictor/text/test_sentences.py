import textwrap

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from predictor.text.prepare import prepare_text
from predictor.text.sentences import MAX_SENTENCE_WORDS
from tests.support.news import NEWS, paragraph


def sentences(text, language="en"):
    """Each sentence as it was typed, with single spaces."""
    prepared = prepare_text(text, language)
    edges = [(s.words_before, s.words_before + len(s) - 1) for s in prepared.sentences]
    return [" ".join(text[prepared.spans[a][0] : prepared.spans[b][1]].split()) for a, b in edges]


@pytest.mark.parametrize("code", NEWS)
def test_the_news_has_its_sentences(code):
    assert sentences(paragraph(code), code) == NEWS[code]


@pytest.mark.parametrize("code", NEWS)
def test_wrapping_the_news_changes_nothing(code):
    whole = prepare_text(paragraph(code), code).sentences
    for width in range(20, 100):
        lines = textwrap.wrap(paragraph(code), width, break_on_hyphens=False)
        if code == "zh":
            lines = regex.findall(rf".{{1,{width}}}(?:(?<=\p{{Han}})|$)", paragraph(code))
        assert prepare_text("\n".join(lines), code).sentences == whole, lines


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("en", "Dr. Li left. Why? Ask J. Smith.", "Dr. Li left.|Why?|Ask J. Smith."),
        ("en", "i went home. then i slept.", "i went home.|then i slept."),
        (
            "en",
            '"I came. I saw," he said. "Why?" she asked.',
            '"I came.|I saw," he said.|"Why?" she asked.',
        ),
        (
            "en",
            'A 5" nail broke. It hurt. A 6" one held.',
            'A 5" nail broke.|It hurt.|A 6" one held.',
        ),
        ("en", "Cats sleep.[12] They hunt.[3][4]", "Cats sleep.|They hunt."),
        ("en", "A heading\r\n\r\nIt goes\n\non here.", "A heading|It goes on here."),
        ("en", "Sleeping habits\nCats sleep a lot.", "Sleeping habits|Cats sleep a lot."),
        (
            "en",
            "A Short History of the Printing Press\nGutenberg built it.",
            "A Short History of the Printing Press|Gutenberg built it.",
        ),
        ("en", "What we do\nWe build boats.", "What we do|We build boats."),
        ("en", "We sailed to the\nNetherlands in\n1990.", "We sailed to the Netherlands in 1990."),
        (
            "en",
            "Bring these:\n• a tent\n•a stove\nThen go.",
            "Bring these:|a tent|a stove|Then go.",
        ),
        ("en", "Steps\n1. mix it\n2. bake it for\n   an hour", "Steps|mix it|bake it for an hour"),
        ("en", "Steps\n- mix it\n- bake it", "Steps|mix it|bake it"),
        ("en", "Pick:\n(a) this\n(b) that\niv. one\nv. two", "Pick:|this|that|one|two"),
        ("en", "2.1 Methods\nWe asked readers.", "Methods|We asked readers."),
        ("en", "A. Smith wrote it.", "A. Smith wrote it."),
        ("en", "One.\n\n* * *\n\nTwo.\n-----", "One.|Two."),
        ("de", "3. Oktober ist ein Feiertag.", "3. Oktober ist ein Feiertag."),
        ("de", "1. Einleitung\nWir lesen.", "Einleitung|Wir lesen."),
        ("de", "Wir feiern am\n3. Oktober.", "Wir feiern am 3. Oktober."),
        ("ru", "— Привет\n— Пока, — сказал он.", "— Привет|— Пока, — сказал он."),
        ("he", "כותרת\nהילד הלך לבית הספר.", "כותרת|הילד הלך לבית הספר."),
        ("hi", "वह आया। हम गए।", "वह आया।|हम गए।"),
        ("zh", "我们读书。你呢？很好！", "我们读书。|你呢？|很好！"),
        ("zh", "标题\n我们今天去图书馆。\n一、读书\n二、写字", "标题|我们今天去图书馆。|读书|写字"),
    ],
)
def test_sentences_end_where_a_reader_s_do(language, text, wanted):
    assert sentences(text, language) == wanted.split("|")


def test_a_run_without_a_full_stop_is_cut_into_bounded_sentences():
    sizes = [len(sentence) for sentence in prepare_text("cat " * 650, "en").sentences]
    assert sizes == [MAX_SENTENCE_WORDS] * 3 + [50]


def test_sentences_are_found_across_the_splitters_windows():
    assert set(sentences("The old dog barked at the moon. " * 100)) == {
        "The old dog barked at the moon."
    }


@given(st.lists(st.sampled_from([" ", "\n", "\r\n", " \n ", "\t", "\u00a0"]), min_size=8))
def test_the_kind_of_space_changes_nothing(spaces):
    text = "Dr. Li left early. Then The Times wrote it."
    gaps = iter(spaces)
    assert sentences(regex.sub(" ", lambda _: next(gaps), text)) == sentences(text)
