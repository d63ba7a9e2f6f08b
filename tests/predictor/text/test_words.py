import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from predictor import LANGUAGES, InputError
from predictor.text.prepare import prepare_text, prepare_words
from predictor.text.sentences import MAX_SENTENCE_WORDS
from predictor.text.spelling import normal_form
from predictor.text.words import count_words, find_words, has_han
from tests.support.texts import SENTENCES


def typed(text, language="en"):
    return [text[start:end] for start, end in prepare_text(text, language).spans]


def sentences(text, language="en"):
    return [" ".join(sentence.words) for sentence in prepare_text(text, language).sentences]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("An 18th two-week trip.", "en", ["An", "18th", "two-week", "trip."]),
        ("Wait—no — yes", "en", ["Wait—", "no", "—", "yes"]),
        ("—Hola, dijo.", "es", ["—Hola,", "dijo."]),
        ("a\u00a0b \u200b c", "en", ["a", "b", "c"]),
        ("I ❤️ 👩‍👧 too", "en", ["I", "❤️", "👩‍👧", "too"]),
        ("Haus-\nund Hoftür", "de", ["Haus-", "und", "Hoftür"]),
        ("我们今天读书", "zh", ["我们", "今天", "读书"]),
        ("我们 今天 读书", "zh", ["我们", "今天", "读书"]),
        ("我 们今 天读书", "zh", ["我", "们今", "天读书"]),
        ("我们用 iPhone 读书", "zh", ["我们", "用", "iPhone", "读书"]),
        ("他说：“你好。”花了3.5元", "zh", ["他", "说：", "“你好。”", "花", "了", "3.5", "元"]),
    ],
)
def test_words_are_as_a_reader_sees_them(text, language, words):
    assert typed(text, language) == words


def test_a_users_own_words_are_kept():
    assert prepare_words(["我们今天", "", "读书"], "zh").spans == [(0, 1), (2, 3)]


def test_abbreviations_do_not_end_sentences():
    assert sentences("Dr. Li left. Why? Ask J. Smith.") == ["Dr. Li left.", "Why?", "Ask J. Smith."]


def test_chinese_and_hindi_have_their_own_full_stops():
    assert len(sentences("我们读书。你呢？很好！", "zh")) == 3
    assert len(sentences("वह आया। हम गए।", "hi")) == 2


def test_a_blank_line_ends_a_heading_but_not_a_broken_sentence():
    assert sentences("A heading\r\n\r\nIt goes\n\non here.") == ["A heading", "It goes on here."]


def test_a_run_without_a_full_stop_is_cut_into_bounded_sentences():
    sizes = [len(sentence) for sentence in prepare_text("cat " * 650, "en").sentences]
    assert sizes == [MAX_SENTENCE_WORDS] * 3 + [50]


def test_sentences_are_found_across_the_splitters_windows():
    assert set(sentences("The old dog barked at the moon. " * 100)) == {
        "The old dog barked at the moon."
    }


AWKWARD = st.text(
    st.sampled_from("ab A.?!-—\n\r\t\u00ad\u200b\u0301'\"(我们。，“שׁ😀▁<\x00\ud800\x1c")
    | st.characters(),
    max_size=80,
)


@given(AWKWARD, st.sampled_from(["en", "zh", "he", "ru", "el"]))
def test_every_visible_character_is_in_exactly_one_word(text, code):
    position, outside = 0, ""
    for word in find_words(text, LANGUAGES[code]):
        assert position <= word.start < word.end <= len(text)
        assert word.form
        outside += text[position : word.start]
        position = word.end
    assert normal_form(outside + text[position:], LANGUAGES[code]) == ""


@given(AWKWARD, st.sampled_from(["en", "zh", "hi"]))
def test_sentences_hold_every_word_once(text, code):
    forms = [word.form for word in find_words(text, LANGUAGES[code])]
    if not forms:
        with pytest.raises(InputError):
            prepare_text(text, code)
        return
    found = prepare_text(text, code).sentences
    assert all(found)
    assert [word for sentence in found for word in sentence.words] == forms


@given(st.lists(st.sampled_from([" ", "\n", "\r\n", " \n ", "\t", "\u00a0"]), min_size=8))
def test_the_kind_of_space_changes_nothing(spaces):
    text = "Dr. Li left early. Then The Times wrote it."
    gaps = iter(spaces)
    assert sentences(regex.sub(" ", lambda _: next(gaps), text)) == sentences(text)


@given(st.text(st.sampled_from("a好的我们0，—―…(（ \n\xad\u200b\u3000\x1c-。"), max_size=40))
def test_the_count_is_never_below_the_words_found(text):
    assert count_words(text, may_be_chinese=False) >= len(find_words(text, LANGUAGES["en"]))
    assert count_words(text, may_be_chinese=True) >= len(find_words(text, LANGUAGES["zh"]))


@pytest.mark.parametrize("code", SENTENCES)
def test_the_count_of_ordinary_text_is_exact(code):
    text = SENTENCES[code]
    assert count_words(text, has_han(text)) == len(find_words(text, LANGUAGES[code]))
