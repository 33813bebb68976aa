"""Rolling rates, as the plain thresholds read them."""

import numpy as np

from monitor.ratings import Codebook, Ints, Scale
from monitor.rules.chunks import Chunk
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams
from monitor.rules.window import Window


def watched_rates(scale: Scale) -> tuple[tuple[str, ...], Ints]:
    """The present rate, or else each label's: their names, and what counts as [label, rate]."""
    if scale.present is not None:
        return ("present",), np.array(scale.present, dtype=np.int32)[:, None]
    return tuple(f"“{each}”" for each in scale.labels), np.eye(len(scale.labels), dtype=np.int32)


class RollingRates:
    def __init__(self, memory: Memory, codebook: Codebook, window: int) -> None:
        raters = len(codebook.raters)
        self.names, counted = watched_rates(codebook.scale)
        self.hits = memory.array("hits", (raters, len(self.names)), np.int32)
        self.n = memory.array("n", raters, np.int32)
        self._first_seen = memory.array("first seen", len(codebook.task_types), fill=np.inf)
        self._counted = np.pad(counted, ((0, 1), (0, 0)))  # EMPTY counts for nothing
        self._window = Window(memory, raters, window, len(counted))

    def fold(self, chunk: Chunk) -> tuple[Ints, Ints]:
        """The rater's window after each answer: hits as [answer, rate], and its length."""
        types, firsts = np.unique(chunk.ratings.task_type, return_index=True)
        self._first_seen[types] = np.minimum(self._first_seen[types], chunk.number[firsts])
        streams = Streams.of_raters(chunk)
        entering = chunk.ratings.label[streams.order]
        leaving, n = self._window.slide(streams, entering)
        hits = streams.running(self._counted[entering] - self._counted[leaving], self.hits)
        self.n[streams.keys] = n[streams.lasts]
        return streams.restore(hits), streams.restore(n)

    def task_types(self, number: int) -> tuple[int, ...]:
        """Those that had been counted by this rating of the log."""
        return tuple(np.flatnonzero(self._first_seen <= number).tolist())
