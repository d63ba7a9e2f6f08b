import math

import pytest

from predictor.features.matrix import FEATURES, feature_matrix
from predictor.features.norms import norms
from predictor.features.sounds import SOUND_FEATURES, sound_features
from predictor.text.prepare import prepare_text


def test_the_papers_features_of_banana():
    features = dict(zip(SOUND_FEATURES, sound_features("banaːna", "de"), strict=True))
    assert [features[name] for name in SOUND_FEATURES[:9]] == [6, 3, 0.5, 3, 5, 0.5, 3, 4, 0.5]
    entropy = -sum(share * math.log2(share) for share in (1 / 6, 3 / 6, 2 / 6))
    assert features["ipa_entropy"] == pytest.approx(entropy)


def test_a_foreign_run_of_sounds_is_more_surprising():
    surprisal = SOUND_FEATURES.index("phonotactic_surprisal")
    assert sound_features("ŋbzɪk", "en")[surprisal] > 2 * sound_features("stɪk", "en")[surprisal]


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
    assert column["sentence_width"] == [5, 5, 5, 3.5, 3.5]


def test_clauses_and_repeated_parts_of_words():
    text = prepare_text("Well, the light went out. A lighthouse", "en").sentences
    names = ["place_in_clause", "left_in_clause", "familiarity"]
    place, left, familiarity = feature_matrix(text, names).T.tolist()
    assert (place, left) == ([0, 0, 1, 2, 3, 0, 1], [0, 3, 2, 1, 0, 1, 0])
    assert familiarity == pytest.approx([0, 0, 0, 0, 0, 0, 2 / 7])
