import math

import numpy as np
import pytest
import wordfreq

from predictor import LANGUAGES
from predictor.features.ipa import transcribe
from predictor.features.lexical import look_up
from predictor.features.matrix import FEATURES, feature_matrix
from predictor.features.norms import norms
from predictor.features.sounds import SOUND_FEATURES, sound_features
from predictor.text.frequency import frequency_list
from predictor.text.prepare import prepare_text


@pytest.mark.parametrize(
    ("word", "code", "ipa"),
    [
        ("Straße,", "de", "ʃtraːsə"),
        ("book", "en", "bʊk"),
        ("Işık", "tr", "ɯʃɯk"),
        ("Москва", "ru", "moskva"),
        ("κρίση", "el", "krisi"),
        ("手", "zh", "ʂoʊ̯"),
        *[(word, "de", None) for word in ("1990", "Москва", "18te", "😀", "a.de/b")],
    ],
)
def test_transcription(word, code, ipa):
    assert transcribe(word, LANGUAGES[code]) == ipa


def test_the_papers_features_of_banana():
    features = dict(zip(SOUND_FEATURES, sound_features("banaːna", "de"), strict=True))
    assert [features[name] for name in SOUND_FEATURES[:9]] == [6, 3, 0.5, 3, 5, 0.5, 3, 4, 0.5]
    entropy = -sum(share * math.log2(share) for share in (1 / 6, 3 / 6, 2 / 6))
    assert features["ipa_entropy"] == pytest.approx(entropy)


def test_a_foreign_run_of_sounds_is_more_surprising():
    surprisal = SOUND_FEATURES.index("phonotactic_surprisal")
    assert sound_features("ŋbzɪk", "en")[surprisal] > 2 * sound_features("stɪk", "en")[surprisal]


def test_frequencies_are_wordfreqs():
    import wordfreq

    for word in ("the", "Lighthouse", "don't"):
        zipf = frequency_list("en").describe(word)[0]
        assert zipf == pytest.approx(wordfreq.zipf_frequency(word, "en"), abs=0.011)


def test_a_korean_word_is_known_by_its_stem():
    _, stem_zipf, share = frequency_list("ko").describe("학교에서")
    assert (stem_zipf, share) == (frequency_list("ko").describe("학교")[0], 0.5)


@pytest.mark.parametrize(
    ("code", "concrete", "abstract"),
    [("en", "chair", "freedom"), ("de", "Stuhl", "Freiheit"), ("zh", "椅子", "自由")],
)
def test_norms_carry_over_to_other_languages(code, concrete, abstract):
    assert min(norms(concrete, code)) > 5.5
    assert max(norms(abstract, code)) < 4.5


def test_context_columns():
    matrix = feature_matrix(
        prepare_text("Dogs bark loudly. Dogs do.", "en").sentences, list(FEATURES)
    )
    column = dict(zip(FEATURES, matrix.T.tolist(), strict=True))
    assert column["width-1"] == [0, 4, 4, 0, 4]
    assert column["width+1"] == [4, 7, 0, 3, 0]
    assert column["place_in_sentence"] == [0, 1, 2, 0, 1]
    assert column["left_in_text"] == [4, 3, 2, 1, 0]
    assert column["mentions"] == [0, 0, 0, 1, 0]


def test_no_word_gets_the_frequency_of_another():
    """Python gives 来 and "eg" one hash, and the Chinese list has both."""
    shares = wordfreq.get_frequency_dict("zh")
    found = frequency_list("zh")._look_up(list(shares))
    np.testing.assert_allclose(found, np.log10(list(shares.values())) + 9, atol=1e-4)
    assert [look_up(word, "zh").zipf for word in ("来", "eg")] == [6.45, 2.36]
