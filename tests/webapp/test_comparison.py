from hypothesis import given
from hypothesis import strategies as st

from webapp.display.comparison import changed_stretches

WORDS = st.lists(st.sampled_from(["a", "the", "dog", "dogs", "ran."]), max_size=25)


@given(WORDS, WORDS)
def test_the_changes_turn_one_text_into_the_other(first, second):
    edited, stretches = list(first), changed_stretches(first, second)
    for old, new in reversed(stretches):
        edited[old.start : old.stop] = second[new.start : new.stop]
    assert edited == second
    assert bool(stretches) == (first != second)


def test_only_what_changed_is_marked():
    first, second = "we saw a big dog there".split(), "so we saw a very large dog there".split()
    assert changed_stretches(first, second) == [(range(0), range(1)), (range(3, 4), range(4, 6))]
