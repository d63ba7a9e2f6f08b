from itertools import groupby

import pytest

from predictor import LANGUAGES, InputError
from predictor.languages import get_language
from predictor.text.prepare import prepare_text, prepare_words
from tests.support.news import NEWS, paragraph
from tests.support.texts import SENTENCES


def detect_language(text):
    return prepare_text(text).language


def languages(text, named=None):
    """The main language, and that of each run of sentences."""
    prepared = prepare_text(text, named)
    runs = groupby(sentence.language for sentence in prepared.sentences)
    return prepared.language.code, " ".join(code for code, _ in runs)


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_is_detected(code):
    assert languages("\n".join(NEWS[code])) == (code, code)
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
        ("Saya suka membaca buku di rumah.", "id"),
        ("Anak itu pergi ke sekolah setiap hari.", "id"),
        ("Kami akan makan malam bersama keluarga.", "id"),
        ("Она́ чита́ет кни́гу.", "ru"),
        ("我用iPhone和MacBook看书", "zh"),
        ("iPhone、iPad、MacBook、iMac等产品。", "zh"),
        ("The sign says 出口, or exit.", "en"),
        ('He said "Ich habe keine Ahnung, was das bedeuten soll" and left.', "en"),
        ("The word means “בית הספר של הילדים” to them.", "en"),
        ("„Ich habe keine Ahnung“, sagte Tom.", "de"),
        ('Barack Obama: "Wir schaffen das nicht ohne euch"', "de"),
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
        ("今日は図書館で本を読みます。", "looks like Japanese"),
        ("Watoto wanasoma kitabu kipya shuleni kila asubuhi.", "looks like Swahili"),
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
    with pytest.raises(InputError, match=r"Japanese is not supported.*German \(de\), Greek"):
        get_language("ja")


@pytest.mark.parametrize("code", sorted(set(LANGUAGES) - {"en"}))
@pytest.mark.parametrize("between", ["\n", "\r\n\r\n"])
def test_each_paragraph_has_its_own_language(code, between):
    text = between.join([paragraph("en"), paragraph(code), paragraph("en"), paragraph("en")])
    assert languages(text) == ("en", f"en {code} en")


@pytest.mark.parametrize(
    ("text", "named", "wanted"),
    [
        ("Dogs bark at night.\n\nDie Kinder lesen heute ein Buch.", None, ("de", "en de")),
        (f"{paragraph('en')}\n\nEinleitung\n\n{SENTENCES['de']}\n\n2024", None, ("en", "en de")),
        (f"{SENTENCES['en']}\n\n{paragraph('de')}", "en", ("en", "en")),
        (f"{paragraph('he')}\n\n{SENTENCES['de']}", "en", ("en", "he en")),
        (f"{SENTENCES['en']}\n\n東京タワー\n\n{SENTENCES['en']}", None, ("en", "en")),
        (f"{SENTENCES['en']}\n\nα = 0.05", None, ("en", "en")),
        (
            f"{paragraph('en')}\nThey sang “Wir sind das Volk und wir bleiben hier”.",
            None,
            ("en", "en"),
        ),
        ("Das Kind liest.\nThe dog barks.\nLe chien aboie.", None, ("de", "de en fr")),
        ("12 + 30", "he", ("he", "he")),
        ("我用 iPhone 和 MacBook Pro 看书", "zh", ("zh", "zh")),
    ],
)
def test_mixed_texts(text, named, wanted):
    assert languages(text, named) == wanted


@pytest.mark.parametrize(
    ("text", "named", "message"),
    [
        (SENTENCES["he"], "en", "script that English is written in. It looks like Hebrew"),
        (SENTENCES["zh"], "en", "It looks like Chinese"),
        (SENTENCES["de"], "ru", "script that Russian is written in. It looks like German"),
        ("今日は図書館で本を読みます。", "zh", "It looks like Japanese, which is not supported"),
    ],
)
def test_a_text_in_another_script_than_the_chosen_language_s_is_refused(text, named, message):
    with pytest.raises(InputError, match=message):
        prepare_text(text, named)
    with pytest.raises(InputError, match=message):
        prepare_words(text.split(), named)


@pytest.mark.parametrize(
    ("other", "name"),
    [
        ("今日は図書館で本を読みます。明日は友達と一緒に映画を見に行く予定です。", "Japanese"),
        ("Watoto wanasoma kitabu kipya shuleni kila asubuhi na mwalimu wao.", "Swahili"),
    ],
)
def test_a_paragraph_in_a_language_that_is_not_on_offer_is_named(other, name):
    with pytest.raises(InputError, match=f"paragraph that starts “{other[:3]}.*looks like {name}"):
        prepare_text(f"{paragraph('en')}\n\n{other}")
