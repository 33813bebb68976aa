"""A sample of each rater's latest answers, from which an alert takes its example items."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.memory import Memory
from monitor.rules.panel.counts import type_cells
from monitor.rules.watch import EXAMPLES

NO_LABEL = -1

_SLOTS = 41  # an answer takes the slot that its number points to; a prime, since raters take turns


@dataclass(frozen=True)
class Sample:
    """Answers that were the first on their item, or that differed from a colleague's."""

    number: Ints  # 0 in an empty slot
    item: Ints
    task_type: Ints
    label: Ints
    other_label: Ints


class Examples:
    def __init__(self, memory: Memory, raters: int) -> None:
        self._kept = memory.array("examples", (5, raters * _SLOTS), np.int32)

    def fold(self, chunk: Chunk) -> None:
        slots, answers = chunk.shared("examples", lambda: _latest(chunk, self._kept.shape[1]))
        self._kept[:, slots] = answers

    def choose(self, chunk: Chunk, rater: int, suits: Callable[[Sample], Bools]) -> tuple[int, ...]:
        """The latest items that suit, disputed ones first. `chunk` has not been folded yet."""
        kept = self._kept.copy()
        slots, latest = _latest(chunk, kept.shape[1])
        kept[:, slots] = latest
        sample = Sample(*kept[:, rater * _SLOTS : (rater + 1) * _SLOTS])
        ranked = np.lexsort((-sample.number, sample.other_label == NO_LABEL))
        suitable = suits(sample) & (sample.number > 0)
        return tuple(dict.fromkeys(sample.item[ranked[suitable[ranked]]].tolist()))[:EXAMPLES]


def _latest(chunk: Chunk, slots: int) -> tuple[Ints, Ints]:
    """The slots that a chunk fills, and the fields of `Sample` for each."""
    rows, last = chunk.ratings, chunk.earlier(1)
    their_label = np.full(len(chunk), NO_LABEL, dtype=np.int32)
    their_label[last.position] = last.label
    is_telling = their_label != rows.label
    telling, disputes = np.flatnonzero(is_telling), np.flatnonzero(is_telling.take(last.position))
    disputed = last.position.take(disputes)
    slot = chunk.number - chunk.number // _SLOTS * _SLOTS  # several times faster than %

    latest = np.full(slots, -1)  # twice the position, and one more for the earlier of two raters
    np.maximum.at(latest, (rows.rater * _SLOTS + slot).take(telling), 2 * telling)
    np.maximum.at(
        latest, last.rater.take(disputes) * _SLOTS + slot.take(disputed), 2 * disputed + 1
    )
    filled = np.flatnonzero(latest >= 0)
    position, is_earlier = np.divmod(latest[filled], 2)
    labels = np.array([rows.label[position], their_label[position]])
    where = chunk.number[position], rows.item[position], type_cells(rows.task_type[position])
    return filled, np.vstack([*where, np.where(is_earlier, labels[::-1], labels)])
