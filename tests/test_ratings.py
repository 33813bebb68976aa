import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from monitor.ratings import Scale, find_superseded


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6)), max_size=40))
def test_only_each_raters_last_answer_on_an_item_stands(answers):
    rater, item = np.array(answers, dtype=np.int32).reshape(-1, 2).T
    repeated_later = [answer in answers[row + 1 :] for row, answer in enumerate(answers)]
    assert find_superseded(rater, item).tolist() == repeated_later


def test_pairs_that_differ_only_beyond_32_bits_are_told_apart():
    rater = np.array([2**16 - 1, 0, 0, 0], dtype=np.int32)
    item = np.array([0, 0, 2**16, 2**16], dtype=np.int32)
    assert find_superseded(rater, item).tolist() == [False, False, True, False]


def test_classes_take_the_logs_words_only_where_each_has_one():
    assert Scale(("bad", "fine"), present=(True, False)).class_names == ("fine", "bad")
    assert Scale(("0", "1", "2"), present=(False, True, True)).class_names == ("absent", "present")
