"""Running figures for many subjects at once, carried from one chunk to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk, run_starts, sort_by
from monitor.rules.memory import Memory

_SILENT = -1
_LOOK_GROWTH = 8  # the log grows by one part in this many between looks
_NEAREST_LOOKS, _FURTHEST_LOOKS = 50, 1 << 16


@dataclass(frozen=True, eq=False)
class Streams:
    """Entries laid end to end by key, each key's in time order.

    Methods take and give values in that order. A `carried` array is indexed by key, and is
    brought up to date in place. Sum only whole numbers, which add up alike however a log is cut.
    """

    order: Ints
    keys: Ints  # one for each stream
    lengths: Ints

    @classmethod
    def of(cls, keys: Ints) -> Self:
        order, ordered = sort_by(keys)
        firsts = run_starts(ordered)
        return cls(order, ordered[firsts], np.diff(firsts, append=len(order)))

    @staticmethod
    def of_raters(chunk: Chunk) -> "Streams":
        def sort() -> Streams:
            counts = np.bincount(chunk.ratings.rater)
            return Streams(chunk.by_rater, np.flatnonzero(counts), counts[counts > 0])

        return chunk.shared("streams", sort)

    @cached_property
    def firsts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def lasts(self) -> Ints:
        return np.cumsum(self.lengths) - 1

    def spread(self, by_stream: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(by_stream, self.lengths, axis=0)

    def restore(self, values: NDArray[Any]) -> NDArray[Any]:
        """Back in the order in which the keys were given."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored

    def previous(self, values: NDArray[Any], carried: NDArray[Any]) -> NDArray[Any]:
        previous = np.empty_like(values)
        previous[1:] = values[:-1]
        previous[self.firsts] = carried[self.keys]
        carried[self.keys] = values[self.lasts]
        return previous

    def running(self, values: NDArray[Any], carried: NDArray[Any]) -> NDArray[Any]:
        """Totals so far, each entry's own value included."""
        total = np.cumsum(values, axis=0, dtype=carried.dtype)
        total += self.spread(carried[self.keys] - (total[self.firsts] - values[self.firsts]))
        carried[self.keys] = total[self.lasts]
        return total

    def count(self, carried: Ints) -> Ints:
        return self.running(np.ones(len(self.order), dtype=carried.dtype), carried)

    def blocks(self, size: int, carried: Floats, *columns: NDArray[Any]) -> tuple[Ints, Floats]:
        """Where each block of `size` entries ends, and its sums as [column, block].

        `carried` holds an unfinished block's length and sums, as [key, 1 + column].
        """
        held = carried[self.keys, 0].astype(np.int64)
        counts = -(-(held + self.lengths) // size)
        opening = np.cumsum(counts) - counts
        starts = np.repeat(self.firsts - held - opening * size, counts)
        starts += np.arange(len(starts)) * size
        starts[opening] = self.firsts
        lengths = np.diff(starts, append=len(self.order))
        addends = (each.view(np.int8) if each.dtype == bool else each for each in columns)
        totals = (np.add.reduceat(each, starts, dtype=each.dtype) for each in addends)
        sums = np.array([lengths, *totals], dtype=float)
        sums[:, opening] += carried[self.keys].T
        is_full, closing = sums[0] == size, opening + counts - 1
        carried[self.keys] = (sums[:, closing] * ~is_full[closing]).T
        return (starts + lengths - 1)[is_full], sums[1:, is_full]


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


def between_looks(length: int, clock: Ints) -> Iterator[tuple[slice, bool]]:
    """Cut new entries where a reference is due to be refreshed, and say which pieces start so.

    `clock` carries the number of entries so far, and the number at which the next look falls.
    """
    start = 0
    while start < length:
        seen = int(clock[0])
        if is_due := bool(seen == clock[1]):
            clock[1] += min(max(seen // _LOOK_GROWTH, _NEAREST_LOOKS), _FURTHEST_LOOKS)
        stop = min(start + int(clock[1]) - seen, length)
        clock[0] += stop - start
        yield slice(start, stop), is_due
        start = stop
