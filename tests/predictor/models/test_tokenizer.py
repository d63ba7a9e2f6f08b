import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictor.models.tokenizer import MAX_WINDOW_PIECES, WordTokenizer, batches
from predictor.text.sentences import Sentence

WORD = st.text(min_size=1, max_size=60) | st.sampled_from(["<s>", "a</s>b", "<pad>", "▁", "<mask>"])


@pytest.fixture(scope="module")
def tokenizer(backbone):
    return WordTokenizer(backbone)


def pieces_by_row(tokenizer, texts):
    found = {}
    for batch in batches(tokenizer.windows([Sentence("en", t, [], 0, 0, 0) for t in texts]), 300):
        assert batch.piece_ids.shape[1] <= MAX_WINDOW_PIECES
        for index, row in enumerate(batch.rows):
            assert row not in found
            found[row] = batch.piece_ids[batch.piece_words == index].tolist()
    return [found[row] for row in range(len(found))]


@given(texts=st.lists(st.lists(WORD, min_size=1, max_size=40), min_size=1, max_size=4))
def test_each_word_keeps_its_own_pieces_and_none_is_a_marker(tokenizer, texts):
    together = pieces_by_row(tokenizer, texts)
    assert together == [pieces_by_row(tokenizer, [[word]])[0] for text in texts for word in text]
    assert all(pieces and not {0, 1, 2, tokenizer.mask_id} & set(pieces) for pieces in together)


def test_a_long_sentence_is_windowed_not_cut(tokenizer):
    assert len(pieces_by_row(tokenizer, [["incomprehensibilities"] * 200])) == 200
