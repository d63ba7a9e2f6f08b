import numpy as np
import pytest
import wordfreq

from predictor import LANGUAGES
from predictor.features.lexical import look_up
from predictor.text.frequency import frequency_list
from predictor.text.prepare import prepare_text
from predictor.text.spelling import core, normal_form, unpointed
from tests.support.news import paragraph


def zipf(word, code):
    return look_up(normal_form(word, LANGUAGES[code]), code).zipf


@pytest.mark.parametrize("code", sorted(set(LANGUAGES) - {"et", "zh"}))
def test_each_word_of_the_news_has_the_frequency_that_wordfreq_gives_it(code):
    forms = [word for s in prepare_text(paragraph(code), code).sentences for word in s.words]
    words = [core(unpointed(form)) for form in forms if form.isascii() or not form[0].isdigit()]
    known = {word: wordfreq.zipf_frequency(word, code) for word in words}
    known = {word: value for word, value in known.items() if value > frequency_list(code).floor}
    assert len(known) > 15
    assert {word: zipf(word, code) for word in known} == pytest.approx(known, abs=0.011)


@pytest.mark.parametrize(
    ("code", "plain", "variant"),
    [
        ("zh", "图书馆 经济 看着 著名 你", "圖書館 經濟 看著 著名 妳"),
        ("ru", "Она читает книгу её читает", "Она́ чита́ет кни́гу её читáет"),
        ("uk", "мова її", "мо́ва її́"),
        ("he", "הילד הלך", "הַיֶּלֶד הָלַךְ"),
        ("ar", "كتب مدرسة في 15 2.5", "كَتَبَ مـدرسـة فی ١٥ ٢٫٥"),
        ("ro", "și țară", "şi ţară"),
        ("tr", "istanbul ışık", "İSTANBUL IŞIK"),
    ],
)
def test_a_variant_spelling_has_the_same_frequency(code, plain, variant):
    wanted = [zipf(word, code) for word in plain.split()]
    assert min(wanted) > 3
    assert [zipf(word, code) for word in variant.split()] == wanted


@pytest.mark.parametrize(
    ("code", "common", "rare"),
    [
        ("ko", "나는 학교에서 친구를 만났습니다 세계의 집의 나가고 없었으나", "고둥을 가렴주구를"),
        ("et", "aasta kohta pärast rohkem inimesed", "sammal rästik vaksal"),
        ("zh", "这本 看书", "魑魅 貔貅"),
    ],
)
def test_common_words_are_told_from_rare_ones_without_a_list_of_them(code, common, rare):
    least, most = (f(zipf(w, code) for w in it.split()) for f, it in ((min, common), (max, rare)))
    assert least > max(most + 0.5, 3.5)


def test_a_short_list_s_missing_inflections_rank_above_unknown_words():
    turkish = frequency_list("tr")
    assert not turkish.listed(["sporların", "tasmanya"]).any()
    assert turkish.describe("tasmanya").zipf == turkish.floor
    assert turkish.floor + 0.3 < turkish.describe("sporların").zipf <= 3.02


def test_no_word_gets_the_frequency_of_another():
    """Python gives 来 and "eg" one hash, and the Chinese list has both."""
    shares = wordfreq.get_frequency_dict("zh")
    found = frequency_list("zh")._list.zipfs(list(shares))
    np.testing.assert_allclose(found, np.log10(list(shares.values())) + 9, atol=1e-4)
    assert [look_up(word, "zh").zipf for word in ("来", "eg")] == [6.45, 2.36]
