"""The log in pieces of bounded size, each row linked to the earlier answers on its item."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple, TypeVar

import numpy as np

from monitor.findings import Moment
from monitor.ratings import Bools, Ints, Ratings
from monitor.rules.streams import Streams

CHUNK_ROWS = 1 << 17  # small enough for a chunk's arrays to stay in the processor's cache
NO_TIME = np.iinfo(np.int64).min

_NO_ROW = -1

T = TypeVar("T")


def moment_at(number: int, stamp: int) -> Moment:
    """A moment from the two integers in which a memory holds it."""
    naive: datetime | None = np.datetime64(int(stamp), "us").item()
    return Moment(int(number), naive and naive.replace(tzinfo=UTC))


@dataclass(frozen=True, eq=False)
class Links:
    """Chains through the standing rows of each item, latest first."""

    log: Ratings

    @cached_property
    def previous(self) -> Ints:
        previous = np.full(len(self.log), _NO_ROW, dtype=np.int32)
        latest = np.full(int(self.log.item.max(initial=0)) + 1, _NO_ROW, dtype=np.int32)
        for start in range(0, len(self.log), CHUNK_ROWS):
            rows = start + np.flatnonzero(~self.log.superseded[start : start + CHUNK_ROWS])
            items = Streams.of(self.log.item.take(rows))
            rows = rows.take(items.order)
            previous[rows] = items.previous(rows.astype(np.int32), latest)
        return previous

    def answers(self, rows: Ints) -> tuple[Ints, Ints]:
        """The raters and labels of rows from all over the log."""
        labels, packed = len(self.log.codebook.scale.labels), self._packed.take(rows)
        rater = np.floor_divide(packed, labels, dtype=np.int32)
        return rater, packed - rater * labels

    @cached_property
    def _packed(self) -> Ints:
        """Usually a byte or two a row, so that a look-up seldom misses the cache."""
        raters, labels = len(self.log.codebook.raters), len(self.log.codebook.scale.labels)
        packed = self.log.rater.astype(np.min_scalar_type(raters * labels))
        packed *= labels
        packed += self.log.label.astype(packed.dtype)
        return packed


class Earlier(NamedTuple):
    """An earlier answer on the same item, for those positions in a chunk that have one."""

    position: Ints
    row: Ints
    rater: Ints
    label: Ints


@dataclass(frozen=True, eq=False)
class Chunk:
    """Some new rows in time order. A *position* indexes these, and a *row* indexes `log`."""

    links: Links
    rows: Ints
    number: Ints  # standing ratings so far, this one included
    crowd: Ints  # raters seen so far, this one included
    _work: dict[Hashable, Any] = field(default_factory=dict)
    _locks: dict[Hashable, Lock] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, positions: slice | Ints | Bools) -> "Chunk":
        return Chunk(
            self.links, self.rows[positions], self.number[positions], self.crowd[positions]
        )

    @property
    def log(self) -> Ratings:
        return self.links.log

    @cached_property
    def ratings(self) -> Ratings:
        is_unbroken = len(self) and self.rows[-1] - self.rows[0] == len(self) - 1
        return self.log[slice(self.rows[0], self.rows[-1] + 1) if is_unbroken else self.rows]

    @property
    def by_rater(self) -> Streams:
        return self.shared("by rater", lambda: Streams.of(self.ratings.rater))

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several rules need on this chunk is done once, on whichever thread asks."""
        with self._locks.setdefault(key, Lock()):
            if key not in self._work:
                self._work[key] = compute()
        done: T = self._work[key]
        return done

    def earlier(self, back: int) -> Earlier:
        """The answers that came so many places before on each item. The latest is 1 back."""

        def step_back() -> Earlier:
            later = self.earlier(back - 1) if back > 1 else None
            row = self.links.previous.take(later.row if later else self.rows)
            found = np.flatnonzero(row != _NO_ROW)
            position = later.position.take(found) if later else found
            row = row.take(found).astype(np.intp)
            return Earlier(position, row, *self.links.answers(row))

        return self.shared(("earlier", back), step_back)

    def stamps(self, positions: Ints) -> Ints:
        """Times as integers."""
        if self.log.time is None:
            return np.full(len(positions), NO_TIME)
        return self.log.time[self.rows[positions]].astype("datetime64[us]").view(np.int64)

    def moments(self, positions: Ints) -> Ints:
        """As [position, 2], for a memory to hold and `moment_at` to read."""
        return np.column_stack([self.number[positions], self.stamps(positions)])

    def moment(self, position: int) -> Moment:
        return Moment(int(self.number[position]), self.log.time_of(int(self.rows[position])))


def in_chunks(log: Ratings, start: int, counts: Ints) -> Iterator[tuple[Chunk, Chunk]]:
    """The rows from `start` on. Each piece comes without its superseded rows, and with them.

    `counts` carries each rater's standing ratings so far.
    """
    links = Links(log)
    for first in range(start, len(log), CHUNK_ROWS):
        yield _next_chunk(links, slice(first, min(first + CHUNK_ROWS, len(log))), counts)


def _next_chunk(links: Links, piece: slice, counts: Ints) -> tuple[Chunk, Chunk]:
    stands = ~links.log.superseded[piece]
    standing = np.flatnonzero(stands)
    by_rater = Streams.of(links.log.rater[piece].take(standing))
    arrives = np.zeros(len(stands), dtype=bool)
    arrives[standing[by_rater.order[by_rater.firsts]]] = counts[by_rater.keys] == 0
    number = int(counts.sum()) + np.cumsum(stands, dtype=np.int32)
    crowd = int(np.count_nonzero(counts)) + np.cumsum(arrives, dtype=np.int32)
    counts[by_rater.keys] += by_rater.lengths

    whole = Chunk(links, np.arange(piece.start, piece.stop), number, crowd)
    chunk = whole if stands.all() else whole[standing]
    chunk.shared("by rater", lambda: by_rater)
    return chunk, whole
