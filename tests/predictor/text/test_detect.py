import pytest

from predictor import LANGUAGES, InputError
from predictor.languages import get_language
from predictor.text.detect import detect_language
from tests.support.texts import SENTENCES


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_is_detected(code):
    assert detect_language(SENTENCES[code]).code == code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Dogs bark.", "en"),
        ("An 18th two-week trip.", "en"),
        ("Dr. Li left .. Why ??", "en"),
        ("Hello world", "en"),
        ("cat " * 600, "en"),
        ("Ja, gut.", "de"),
        ("niño", "es"),
        ("Привет, мир", "ru"),
        ("我們今天讀書", "zh"),
        ("שלום iPhone עולם.", "he"),
        ("Lies https://example.com/the/quick/brown/fox/and/the/dog bitte heute", "de"),
    ],
)
def test_a_few_words_are_enough(text, code):
    assert detect_language(text).code == code


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1990 2024", "no letters"),
        ("😀 🎉", "no letters"),
        ("今日は図書館で本を読みます。", "not supported"),
        ("Watoto wanasoma kitabu kipya shuleni kila asubuhi.", "not supported"),
        ("Hôm nay tôi đọc một cuốn sách mới.", "not supported"),
        ("Децата четат нова книга в училище всяка сутрин.", "not supported"),
        ("asdf qwer zxcv", "unclear"),
    ],
)
def test_no_confident_wrong_language(text, message):
    with pytest.raises(InputError, match=message):
        detect_language(text)


@pytest.mark.parametrize("name", ["de", "DE", " de-AT", "de_CH", "German"])
def test_a_language_may_be_named_as_people_name_it(name):
    assert get_language(name).code == "de"


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'ja' is not supported.*de, el, en"):
        get_language("ja")
