"""Rolling rates, as the plain thresholds read them."""

import numpy as np

from monitor.ratings import Codebook, Ints, Scale
from monitor.rules.chunks import Chunk
from monitor.rules.measures.window import EMPTY, Window
from monitor.rules.memory import Memory
from monitor.rules.watch import EXAMPLES, latest_items

_TRAIL = 16  # each rater's latest answers, from which examples are drawn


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
        self._trail = memory.array("trail", (raters, _TRAIL, 2), np.int32, EMPTY)  # items, labels
        self._counted = np.pad(counted, ((0, 1), (0, 0)))  # EMPTY counts for nothing
        self._window = Window(memory, raters, window, len(counted))

    def fold(self, chunk: Chunk) -> tuple[Ints, Ints]:
        """The rater's window after each answer: hits as [answer, rate], and its length."""
        types, firsts = np.unique(chunk.ratings.task_type, return_index=True)
        self._first_seen[types] = np.minimum(self._first_seen[types], chunk.number[firsts])
        streams = chunk.by_rater
        entering = chunk.ratings.label[streams.order]
        self._chunk, self._trail_before = chunk, self._trail.copy()
        rater, items = streams.spread(streams.keys), chunk.ratings.item[streams.order]
        for column, values in enumerate((items, entering)):
            self._trail[..., column] = latest_items(self._trail[..., column], rater, values)
        leaving, n = self._window.slide(streams, entering)
        hits = streams.running(self._counted[entering] - self._counted[leaving], self.hits)
        self.n[streams.keys] = n[streams.lasts]
        return streams.restore(hits), streams.restore(n)

    def examples(self, rater: int, number: int, rate: int, *, is_hit: bool) -> tuple[int, ...]:
        """Items lately counted, or not, towards a rate; as of a rating in the latest chunk."""
        new = self._chunk[(self._chunk.ratings.rater == rater) & (self._chunk.number <= number)]
        answers = np.column_stack([new.ratings.item, new.ratings.label])
        items, labels = np.vstack([self._trail_before[rater], answers])[-_TRAIL:].T
        fits = (labels != EMPTY) & (self._counted[labels, rate] == is_hit)
        return tuple(items[fits][-EXAMPLES:].tolist())

    def task_types(self, number: int) -> tuple[int, ...]:
        """Those that had been counted by this rating of the log."""
        return tuple(np.flatnonzero(self._first_seen <= number).tolist())
