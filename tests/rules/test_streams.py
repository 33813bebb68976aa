from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from monitor.rules.measures.looks import between_looks
from monitor.rules.measures.window import EMPTY, Window
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams

PIECES = st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), min_size=1), max_size=6)


def each_piece(pieces):
    """Streams and values, with each entry's history in plain Python."""
    history = defaultdict(list)
    for piece in pieces:
        keys, values = np.array(piece).T
        streams, histories = Streams.of(keys), []
        for key, value in piece:
            history[key] = [*history[key], value]
            histories.append(history[key])
        yield streams, values[streams.order], [histories[each] for each in streams.order]


@given(PIECES)
def test_running_totals_and_previous_values_carry_over(pieces):
    totals, latest = np.zeros((2, 3), dtype=int)
    for streams, values, histories in each_piece(pieces):
        assert streams.running(values, totals).tolist() == [sum(each) for each in histories]
        assert streams.previous(values, latest).tolist() == [[0, *each][-2] for each in histories]


@given(PIECES)
def test_blocks_carry_over(pieces):
    unfinished = np.zeros((3, 2))
    for streams, values, histories in each_piece(pieces):
        ends, (sums,) = streams.blocks(3, unfinished, values)
        full = {end: sum(each[-3:]) for end, each in enumerate(histories) if len(each) % 3 == 0}
        assert dict(zip(ends.tolist(), sums.tolist(), strict=True)) == full


@given(PIECES)
def test_a_window_pushes_out_its_oldest(pieces):
    window = Window(Memory(), subjects=3, size=4, codes=10)
    for streams, values, histories in each_piece(pieces):
        leaving, n = window.slide(streams, values)
        assert leaving.tolist() == [([EMPTY] * 4 + each)[-5] for each in histories]
        assert n.tolist() == [min(len(each), 4) for each in histories]


@given(st.lists(st.integers(1, 900), min_size=1))
def test_looks_fall_alike_however_the_log_is_cut(lengths):
    def looks(lengths):
        clock, starts = np.zeros(2, dtype=int), np.cumsum([0, *lengths])
        return [
            start + piece.start
            for start, length in zip(starts, lengths, strict=False)
            for piece, is_due in between_looks(length, clock)
            if is_due
        ]

    assert looks(lengths) == looks([sum(lengths)])
