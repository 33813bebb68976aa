"""Each rater's latest telling answers, from which an alert takes its example items."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Ints
from monitor.rules.chunks import NO_ROW, Chunk, sort_by
from monitor.rules.memory import Memory
from monitor.rules.panel.counts import type_cells
from monitor.rules.watch import EXAMPLES, NO_ITEM, latest_items

KEPT = 40
_NO_LABEL = -1


@dataclass(frozen=True)
class Answers:
    item: Ints
    task_type: Ints
    label: Ints
    other_label: Ints  # a colleague's differing answer, if there is one yet


@dataclass(frozen=True)
class Telling:
    """A chunk's first answers on their items, and both sides of each dispute, by rater and time."""

    rater: Ints
    position: Ints
    is_earlier: Bools  # whether the rater gave the earlier of the two answers

    @classmethod
    def of(cls, chunk: Chunk) -> Self:
        rows, previous = chunk.ratings, chunk.links.previous[chunk.rows]
        is_first = previous == NO_ROW
        is_disputed = ~is_first & (chunk.log.label[previous] != rows.label)
        entries = np.flatnonzero(np.column_stack([is_first | is_disputed, is_disputed]))
        position, is_earlier = entries >> 1, (entries & 1).astype(bool)
        raters = np.where(is_earlier, chunk.log.rater[previous[position]], rows.rater[position])
        order, rater = sort_by(raters)
        return cls(rater, position[order], is_earlier[order])


class Examples:
    def __init__(self, memory: Memory, raters: int) -> None:
        self._kept = memory.array("examples", (4, raters, KEPT), np.int32, NO_ITEM)

    def fold(self, chunk: Chunk) -> None:
        self._kept[:] = self._until(chunk, len(chunk))

    def choose(
        self, chunk: Chunk, position: int, rater: int, suits: Callable[[Answers], Bools]
    ) -> tuple[int, ...]:
        """The latest items that suit, those on which a colleague answered otherwise first."""
        answers = Answers(*self._until(chunk, position + 1)[:, rater, ::-1])
        suitable = np.flatnonzero(suits(answers) & (answers.item != NO_ITEM))
        ranked = suitable[np.argsort(answers.other_label[suitable] == _NO_LABEL, kind="stable")]
        return tuple(dict.fromkeys(answers.item[ranked].tolist()))[:EXAMPLES]

    def _until(self, chunk: Chunk, stop: int) -> Ints:
        telling = chunk.shared("telling", lambda: Telling.of(chunk))
        entries = np.flatnonzero(telling.position < stop)
        rater = telling.rater[entries]
        is_recent = np.append(rater[KEPT:] != rater[:-KEPT], np.ones(min(KEPT, len(rater)), bool))
        entries = entries[is_recent]
        rows, is_earlier = chunk.rows[telling.position[entries]], telling.is_earlier[entries]
        log, previous = chunk.log, chunk.links.previous[rows]
        later, earlier = (
            log.label[rows],
            np.where(previous == NO_ROW, _NO_LABEL, log.label[previous]),
        )
        columns = (
            log.item[rows],
            type_cells(log.task_type[rows]),
            np.where(is_earlier, earlier, later),
            np.where(is_earlier, later, earlier),
        )
        pairs = zip(self._kept, columns, strict=True)
        return np.array([latest_items(kept, rater[is_recent], new) for kept, new in pairs])
