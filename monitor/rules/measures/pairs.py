"""Pairs of raters, and the items on which they meet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import SupportsInt

import numpy as np

from monitor.ratings import Ints, Ratings
from monitor.stats.codes import sort_by, stable_order


@dataclass(frozen=True)
class Band:
    """Numbers the pairs who joined within `width` raters of each other, so that pairs grow no
    faster than the panel."""

    width: int

    def size(self, raters: int) -> int:
        return raters * self.width

    def key(self, a: Ints, b: Ints) -> Ints:
        key: Ints = np.maximum(a, b) * self.width + np.abs(a - b) - 1
        return key

    def raters(self, key: SupportsInt) -> tuple[int, int]:
        later, apart = divmod(int(key), self.width)
        return later - apart - 1, later

    def rivals(self, crowd: Ints) -> Ints:
        return crowd * np.minimum(crowd - 1, 2 * self.width) // 2


NEIGHBOURS = Band(20)


class Meetings:
    """Standing answers in order of item and rater. Only those on anchors, if any are declared."""

    def __init__(self, log: Ratings) -> None:
        self._log = log
        counts = ~log.superseded
        self._rows = np.flatnonzero(counts if log.anchor is None else counts & log.anchor)
        order = by_item_and_rater(log, self._rows)
        self._ordered = self._rows[order]
        self._place = np.empty(len(order), dtype=np.int32)
        self._place[order] = np.arange(len(order))

    def earlier_neighbours(self, rows: Ints) -> tuple[Ints, Ints]:
        """Positions among `rows`, in order, and the rows of the earlier answers that they meet."""
        found = [np.zeros((2, 0), dtype=np.int64), *self._walk(rows, -1), *self._walk(rows, 1)]
        position, other = np.concatenate(found, axis=1)
        order, position = sort_by(position)
        return position, other[order]

    def _walk(self, rows: Ints, step: int) -> Iterator[Ints]:
        log, ordered = self._log, self._ordered
        position = np.arange(len(rows)) if log.anchor is None else np.flatnonzero(log.anchor[rows])
        place = self._place[np.searchsorted(self._rows, rows[position])]
        while len(position):
            place = place + step
            own, other = rows[position], ordered[place % len(ordered)]
            apart = (log.rater[other] - log.rater[own]) * step
            meets = (log.item[other] == log.item[own]) & (apart > 0) & (apart <= NEIGHBOURS.width)
            yield np.stack([position, other])[:, meets & (other < own)]
            position, place = position[meets], place[meets]


def by_item_and_rater(log: Ratings, rows: Ints) -> Ints:
    """The order that sorts these rows by item, then by rater, and then by time."""
    order = stable_order(log.rater[rows])
    return order[stable_order(log.item[rows[order]])]
