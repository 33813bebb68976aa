"""The log in pieces of bounded size, each row linked to the earlier answers on its item."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np

from monitor.findings import Moment
from monitor.ratings import Bools, Ints, Ratings
from monitor.rules.memory import Memory

CHUNK_ROWS = 1 << 17  # small enough for a chunk's arrays to stay in the processor's cache
NO_ROW = -1
NO_TIME = np.iinfo(np.int64).min

_INDEX_BITS = 28

T = TypeVar("T")


def sort_by(keys: Ints) -> tuple[Ints, Ints]:
    """A stable order and the keys in that order, several times faster than a stable argsort."""
    packed = (keys.astype(np.int64) << _INDEX_BITS) | np.arange(len(keys))
    packed.sort()
    return packed & ((1 << _INDEX_BITS) - 1), packed >> _INDEX_BITS


def run_starts(ordered: Ints) -> Ints:
    """The index at which each run of equal values begins."""
    return np.flatnonzero(np.append(len(ordered) > 0, ordered[1:] != ordered[:-1]))


def moment_at(number: int, stamp: int) -> Moment:
    """A moment from the two integers in which a memory holds it."""
    naive: datetime | None = np.datetime64(int(stamp), "us").item()
    return Moment(int(number), naive and naive.replace(tzinfo=UTC))


@dataclass(frozen=True, eq=False)
class Links:
    """Chains through the rows of each item, latest first."""

    log: Ratings
    skips_superseded: bool

    @cached_property
    def previous(self) -> Ints:
        previous = np.full(len(self.log), NO_ROW, dtype=np.int32)
        latest = np.full(int(self.log.item.max(initial=0)) + 1, NO_ROW, dtype=np.int32)
        for start in range(0, len(self.log), CHUNK_ROWS):
            rows = np.arange(start, min(start + CHUNK_ROWS, len(self.log)))
            if self.skips_superseded:
                rows = rows[~self.log.superseded[start : start + CHUNK_ROWS]]
            order, items = sort_by(self.log.item.take(rows))
            rows, firsts = rows.take(order), run_starts(items)
            before = np.roll(rows, 1)
            met = items.take(firsts)
            before[firsts] = latest.take(met)
            previous.put(rows, before)
            latest.put(met, rows.take(np.roll(firsts, -1) - 1))
        return previous


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some new rows in time order. A *position* indexes these, and a *row* indexes `log`."""

    links: Links
    rows: Ints
    number: Ints  # standing ratings so far, this one included
    crowd: Ints  # raters seen so far, this one included

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, positions: slice | Ints | Bools) -> Self:
        return replace(
            self,
            rows=self.rows[positions],
            number=self.number[positions],
            crowd=self.crowd[positions],
        )

    @property
    def log(self) -> Ratings:
        return self.links.log

    @cached_property
    def ratings(self) -> Ratings:
        is_unbroken = len(self) and self.rows[-1] - self.rows[0] == len(self) - 1
        return self.log[slice(self.rows[0], self.rows[-1] + 1) if is_unbroken else self.rows]

    @cached_property
    def by_rater(self) -> Ints:
        """Positions ordered by rater, and then by time."""
        return sort_by(self.ratings.rater)[0]

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several rules need on this chunk is done for the first that asks."""
        if key not in self._work:
            self._work[key] = compute()
        done: T = self._work[key]
        return done

    @cached_property
    def _work(self) -> dict[Hashable, Any]:
        return {}

    def earlier(self, depth: int) -> Iterator[tuple[Ints, Ints]]:
        """Positions and the rows of their items' latest earlier answers, then the ones before..."""
        positions, rows = np.arange(len(self)), self.rows
        for level in range(depth):
            step = partial(self._step_back, positions, rows)
            positions, rows = self.shared(("earlier", level), step)
            if not len(rows):
                return
            yield positions, rows

    def _step_back(self, positions: Ints, rows: Ints) -> tuple[Ints, Ints]:
        rows = self.links.previous.take(rows)
        found = np.flatnonzero(rows != NO_ROW)
        return positions.take(found), rows.take(found).astype(np.intp)

    def stamps(self, positions: Ints) -> Ints:
        """Times as integers, for `moment_at`."""
        if self.log.time is None:
            return np.full(len(positions), NO_TIME)
        return self.log.time[self.rows[positions]].astype("datetime64[us]").view(np.int64)

    def moment(self, position: int) -> Moment:
        return Moment(int(self.number[position]), self.log.time_of(int(self.rows[position])))


def cut(log: Ratings, start: int, memory: Memory) -> Iterator[tuple[Chunk, Chunk]]:
    """The rows from `start` on. Each piece comes without its superseded rows, and with them."""
    counts = memory.array("ratings", len(log.codebook.raters), np.int64)
    standing_links, all_links = Links(log, True), Links(log, False)
    for first in range(start, len(log), CHUNK_ROWS):
        rows = np.arange(first, min(first + CHUNK_ROWS, len(log)))
        rater = log.rater[first : first + CHUNK_ROWS]
        stands = ~log.superseded[first : first + CHUNK_ROWS]
        unseen = np.flatnonzero((counts == 0)[rater] & stands)
        arrives = np.zeros(len(rows), dtype=bool)
        arrives[unseen[np.unique(rater[unseen], return_index=True)[1]]] = True
        number = counts.sum() + np.cumsum(stands)
        crowd = np.count_nonzero(counts) + np.cumsum(arrives)
        counts += np.bincount(rater[stands], minlength=len(counts))
        standing = Chunk(standing_links, rows, number, crowd)
        yield standing if stands.all() else standing[stands], replace(standing, links=all_links)
