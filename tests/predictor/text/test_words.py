import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from predictor import LANGUAGES
from predictor.text.chinese import has_han
from predictor.text.prepare import prepare_text, prepare_words
from predictor.text.sentences import into_sentences
from predictor.text.spelling import normal_form
from predictor.text.words import count_words, find_words
from tests.support.texts import SENTENCES


def typed(text, language="en"):
    return [text[start:end] for start, end in prepare_text(text, language).spans]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("An 18th two-week trip.", "en", ["An", "18th", "two-week", "trip."]),
        ("Wait—no — yes", "en", ["Wait—", "no —", "yes"]),
        (
            "It was late--very late...and dark.",
            "en",
            "It was late-- very late... and dark.".split(),
        ),
        ("So…what London–Paris 10–12", "en", ["So…", "what", "London–", "Paris", "10–12"]),
        ("See a--b.org/x://y --help", "en", ["See", "a--b.org/x://y", "--help"]),
        ("Il dit : « Viens-tu demain ? »", "fr", ["Il", "dit :", "« Viens-tu", "demain ? »"]),
        ('He said " no " twice .', "en", ["He", "said", '" no "', "twice ."]),
        ("1 250 000 et 12 % de $ 5", "fr", ["1 250 000", "et", "12 %", "de", "$ 5"]),
        ("In 2024 250 of 12 100-page", "en", ["In", "2024", "250", "of", "12", "100-page"]),
        ("A & B [sic] 5 m² [he]", "en", ["A", "&", "B", "[sic]", "5", "m²", "[he]"]),
        ("[The man][saw] it", "en", ["[The", "man][saw]", "it"]),
        ("他們在圖書館學習[1]。", "zh", ["他們", "在", "圖書館", "學習"]),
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
    own = ["•", "late--very", "1", "250", "%", "?", "[12]"]
    assert [word for s in prepare_words(own, "en").sentences for word in s.words] == own


@pytest.mark.parametrize(
    "marked",
    [
        "Cats sleep a lot.[12] They hunt at night.[3][4]",
        "Cats sleep a lot [1, 2]. They hunt[a] at night [5]–[7].",
        "Cats[citation needed] sleep a lot.¹² They hunt³ at night.†",
        "Cats sleep a lot.* They hunt at night.12",
        "• Cats sleep a lot.\n• They hunt at night.",
        "1) Cats sleep a lot.\n2) They hunt at night.",
    ],
)
def test_marks_are_in_no_word_and_change_none(marked):
    plain = "Cats sleep a lot. They hunt at night."
    assert prepare_text(marked).sentences == prepare_text(plain).sentences
    assert [word.strip(".") for word in typed(marked)] == [w.strip(".") for w in plain.split()]


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u202f", "\u2009"])
def test_french_spaces_change_nothing(space):
    spaced = "Il dit_: «_Viens-tu demain_?_» Oui_; 12_% et 5_€_!"
    with_spaces, without = (prepare_text(spaced.replace("_", it), "fr") for it in (space, ""))
    assert with_spaces.sentences == without.sentences


AWKWARD = st.text(
    st.sampled_from("ab A1[]•«)².?!-—\n\r\t\u00ad\u200b\u0301'\"(我们。，“שׁ😀▁<\x00\ud800\x1c")
    | st.characters(),
    max_size=80,
)


@given(AWKWARD, st.sampled_from(["en", "zh", "he", "ru", "el"]))
def test_words_are_in_order_and_leave_out_no_letter(text, code):
    position, outside = 0, ""
    for word in find_words(text, LANGUAGES[code]):
        assert position <= word.start < word.end <= len(text)
        assert word.form
        assert text[word.start : word.end] == text[word.start : word.end].strip(" \r\n")
        outside += text[position : word.start] + " "
        position = word.end
    outside = normal_form(outside + text[position:], LANGUAGES[code])
    assert not regex.search(r"\p{L}", regex.sub(r"\[.*?\]|\p{L} ?[.)]", "", outside))


WORDS = st.sampled_from(
    ["cat", "Two-week", "«\u202foui\u00a0!\u202f»", "1\u00a0250 000 %", "(so)", "😀", "a\u00adb"]
)
GAPS = st.sampled_from([" ", "\t", "[12] ", "[a][3]\n", "\n• ", "\r\n\r\n", "\n\n* * *\n\n• "])


@given(st.lists(st.tuples(WORDS, GAPS), min_size=1))
def test_offsets_cover_exactly_the_words_that_were_typed(parts):
    text = "".join(word + gap for word, gap in parts) + "End"
    assert typed(text, "fr") == [*(word for word, _ in parts), "End"]


@given(AWKWARD, st.sampled_from(["en", "zh", "hi"]))
def test_sentences_hold_every_word_once(text, code):
    forms = [word.form for word in find_words(text, LANGUAGES[code])]
    found = into_sentences([(code, forms)]) if forms else []
    assert all(found)
    assert [word for sentence in found for word in sentence.words] == forms


@given(st.text(st.sampled_from("a好的我们0[]².$，—―…(（ \n\xad\u200b\u3000\x1c-。"), max_size=40))
def test_the_count_is_never_below_the_words_found(text):
    assert count_words(text, may_be_chinese=False) >= len(find_words(text, LANGUAGES["en"]))
    assert count_words(text, may_be_chinese=True) >= len(find_words(text, LANGUAGES["zh"]))


@pytest.mark.parametrize("code", SENTENCES)
def test_the_count_of_ordinary_text_is_exact(code):
    text = SENTENCES[code]
    assert count_words(text, has_han(text)) == len(find_words(text, LANGUAGES[code]))
