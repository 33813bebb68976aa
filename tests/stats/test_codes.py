import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from monitor.stats.codes import find_runs, later_in_group, sort_by

# Small codes repeat, and large ones straddle the width at which keys stop fitting 32 bits.
CODES = st.lists(st.integers(0, 3) | st.integers(2**24, 2**31 - 1), max_size=40)


@given(CODES)
def test_sorting_is_stable(codes):
    order, ordered = sort_by(np.array(codes, dtype=np.int32))
    assert order.tolist() == sorted(range(len(codes)), key=codes.__getitem__)
    assert ordered.tolist() == sorted(codes)


@given(CODES)
def test_runs_cover_each_distinct_code(codes):
    ordered = np.sort(np.array(codes, dtype=np.int32))
    _, firsts, lengths = np.unique(ordered, return_index=True, return_counts=True)
    assert np.array_equal(find_runs(ordered), [firsts, lengths])


@given(CODES)
def test_later_entries_of_a_group_are_counted(codes):
    expected = [codes[index + 1 :].count(code) for index, code in enumerate(codes)]
    assert later_in_group(np.array(codes, dtype=np.int32)).tolist() == expected
