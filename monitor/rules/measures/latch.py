"""Keeps a plain threshold from flapping."""

from collections.abc import Iterator

import numpy as np

from monitor.ratings import Bools
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams

BACKOFF = 4


class Latch:
    """An episode opens at a crossing, and ends after a whole window of ratings without one.

    A figure that hovers at its threshold would still come and go, so each later episode needs
    BACKOFF times as many.
    """

    def __init__(self, memory: Memory, subjects: int, window: int) -> None:
        self._window = window
        self._turns = memory.array("turns", subjects, np.int8)  # odd while an episode is open
        self._quiet = memory.array("quiet", subjects, np.int64)

    def fold(self, streams: Streams, crossed: Bools, opens: Bools) -> Iterator[tuple[int, bool]]:
        """The entries at which a subject turned, and whether into breach."""
        is_live = np.logical_or.reduceat(opens, streams.firsts) | self._turns[streams.keys] % 2
        for stream in np.flatnonzero(is_live).tolist():
            yield from self._follow(streams, stream, crossed, opens)

    def _follow(
        self, streams: Streams, stream: int, crossed: Bools, opens: Bools
    ) -> Iterator[tuple[int, bool]]:
        key, first = streams.keys[stream], int(streams.firsts[stream])
        index = np.arange(first, first + streams.lengths[stream])
        latest = np.where(crossed[index], index, first - 1 - self._quiet[key])
        quiet = index - np.maximum.accumulate(latest)
        self._quiet[key] = quiet[-1]
        while True:
            episodes, is_open = divmod(int(self._turns[key]), 2)
            turns = quiet >= self._window * BACKOFF**episodes if is_open else opens[index]
            if not turns.any():
                return
            turn = turns.argmax()
            self._turns[key] += 1
            yield int(index[turn]), not is_open
            index, quiet = index[turn + 1 :], quiet[turn + 1 :]
