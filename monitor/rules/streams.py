"""Running figures for many subjects at once, carried from one chunk to the next."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Floats, Ints
from monitor.stats.codes import find_runs, sort_by


@dataclass(frozen=True, eq=False)
class Streams:
    """Entries laid end to end by key, each key's in time order.

    Methods take and give values in that order. A `carried` array is indexed by key, and is
    brought up to date in place. Sum only whole numbers, which add up alike however a log is cut.
    """

    order: Ints
    keys: Ints  # one for each stream
    firsts: Ints
    lengths: Ints

    @classmethod
    def of(cls, keys: Ints) -> Self:
        order, ordered = sort_by(keys)
        firsts, lengths = find_runs(ordered)
        return cls(order, ordered.take(firsts).astype(np.intp), firsts, lengths)

    @property
    def lasts(self) -> Ints:
        return self.firsts + self.lengths - 1

    def after(self, stops: Ints) -> Self:
        """What is left of the streams beyond these entries, one in each."""
        order = self.order[np.arange(len(self.order)) > self.spread(stops)]
        goes_on = stops < self.lasts
        lengths = (self.lasts - stops)[goes_on]
        return type(self)(order, self.keys[goes_on], np.cumsum(lengths) - lengths, lengths)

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
        previous[self.firsts] = carried.take(self.keys)
        carried[self.keys] = values.take(self.lasts)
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
