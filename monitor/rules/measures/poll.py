"""Whether colleagues are doing the same, in which case a rater is not singled out."""

import numpy as np

from monitor.ratings import Bools, Ints
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams

_SILENT = -1


class Poll:
    """Each rater's latest answer to a yes-or-no question about their work."""

    def __init__(self, memory: Memory, raters: int) -> None:
        self._latest = memory.array("poll", raters, np.int8, _SILENT)

    def colleagues(self, position: Ints, rater: Ints, answer: Bools) -> tuple[Ints, Ints]:
        """How many of the others last said no, and yes. Entries are sorted by rater and time."""
        choices = np.arange(2)[:, None]
        totals = (self._latest == choices).sum(axis=1, keepdims=True)
        by_time = np.argsort(position)
        before = Streams.of(rater).previous(answer.astype(np.int8), self._latest)
        now, was = ((each[by_time] == choices).astype(int) for each in (answer, before))
        others = np.empty_like(now)
        others[:, by_time] = totals + np.cumsum(now - was, axis=1) - now
        return others[0], others[1]
