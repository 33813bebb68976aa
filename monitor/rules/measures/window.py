"""Each subject's latest answers, at a cost that follows the new ones."""

import numpy as np

from monitor.ratings import Ints
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams

EMPTY = -1


class Window:
    def __init__(self, memory: Memory, subjects: int, size: int, codes: int) -> None:
        self._memory, self._size = memory, size
        self._seen = memory.array("seen", subjects, np.int64)
        self._dtype = np.min_scalar_type(-codes)

    def slide(self, streams: Streams, entering: Ints) -> tuple[Ints, Ints]:
        """For each code that enters: the one that it pushes out, or EMPTY, and how many remain."""
        size, count = self._size, streams.count(self._seen)
        ring = self._ring()
        key, place = streams.spread(streams.keys), (count - 1) % size
        index = np.arange(len(entering))
        is_new = index - size >= streams.spread(streams.firsts)
        leaving = np.where(is_new, entering[np.maximum(index - size, 0)], ring[key, place])
        stays = index + size > streams.spread(streams.lasts)
        ring[key[stays], place[stays]] = entering[stays]
        return leaving, np.minimum(count, size)

    def _ring(self) -> Ints:
        """It grows as it fills, since a window may be far longer than the log."""
        shape = len(self._seen), min(int(self._seen.max()), self._size)
        return self._memory.array("ring", shape, self._dtype, EMPTY)
