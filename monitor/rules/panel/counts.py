"""Ratings reduced to whole-number sums, by look, task type and rater.

On a shared item each rater is set against the others by Helmert's contrasts: a new answer is
compared with the mean of the earlier ones, and each earlier rater gets the opposite credit in
hindsight. A rater's credits add up to their answer less the item's mean, in whatever order the
answers came, so one who is far ahead is tested as the others catch up.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.panel.aspects import Aspects

DEPTH = 5  # earlier answers on an item that a new one is compared with
UNIT = 60  # a weight of one: every contrast up to DEPTH is a whole number of sixtieths
MOST_TASK_TYPES = 48  # later ones share the last cell, and are compared on shared items only
ALWAYS, NEVER = np.iinfo(np.int64).min, np.iinfo(np.int64).max

_TOTALS = 4
_PER_ASPECT = 4


@dataclass(frozen=True)
class Counts:
    """Each field is [..., aspect, task type, rater], with one aspect where it makes no odds."""

    table: NDArray[Any]

    @staticmethod
    def rows_for(aspects: Aspects) -> int:
        return _TOTALS + _PER_ASPECT * len(aspects)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.table[index])

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.table - other.table)

    @property
    def ratings(self) -> NDArray[Any]:
        return self.table[..., 0:1, :, :]

    @property
    def shared(self) -> NDArray[Any]:
        """Items on which the rater has been compared with a colleague."""
        return self.table[..., 1:2, :, :]

    @property
    def weight(self) -> NDArray[Any]:
        """What those comparisons are worth, in units."""
        return self.table[..., 2:3, :, :]

    @property
    def flips(self) -> NDArray[Any]:
        """Aspects that changed from the rater's previous answer."""
        return self.table[..., 3:4, :, :]

    @property
    def shared_hits(self) -> NDArray[Any]:
        """This and the next two are sums over comparisons, by their weights."""
        return self._by_aspect(0)

    @property
    def surplus(self) -> NDArray[Any]:
        """The rater's hits less their colleagues'."""
        return self._by_aspect(1)

    @property
    def discord(self) -> NDArray[Any]:
        return self._by_aspect(2)

    @property
    def hits(self) -> NDArray[Any]:
        """Ratings that have the aspect, shared or not."""
        return self._by_aspect(3)

    def _by_aspect(self, field: int) -> NDArray[Any]:
        return self.table[..., _TOTALS + field :: _PER_ASPECT, :, :]


@dataclass(frozen=True)
class Tables:
    """What each look adds. The credits in hindsight are kept apart, since they can be stale."""

    fresh: Counts
    hindsight: Counts
    follows: Ints  # [look, rater]: ratings of items that a colleague had rated already


def type_cells(task_types: Ints) -> Ints:
    return np.minimum(task_types, MOST_TASK_TYPES - 1)


def tabulate(
    chunk: Chunk, lengths: Ints, flips: Ints, aspects: Aspects, trusted_from: Ints
) -> Tables:
    """Sum a chunk over looks of these lengths. `trusted_from` gives, by rater, the time from
    which their answers may serve as a reference."""
    rows, log = chunk.ratings, chunk.log
    raters, types = len(trusted_from), min(len(log.codebook.task_types), MOST_TASK_TYPES)
    shape = len(lengths), Counts.rows_for(aspects), types, raters
    look = np.repeat(np.arange(len(lengths)), lengths)
    place = (look * types + type_cells(rows.task_type)) * raters
    cell = place + rows.rater
    fresh, hindsight = Counts(np.zeros(shape, np.int32)), Counts(np.zeros(shape, np.int32))

    def add(field: NDArray[Any], cells: Ints, weights: NDArray[Any] | None = None) -> None:
        sums = np.bincount(cells, weights, field.size)
        field[...] = sums.reshape(field.shape)

    pairs = _Pairs.of(chunk, trusted_from)
    peers = pairs.per_row(pairs.is_trusted)
    each = UNIT / (peers + 1)
    weight = peers * each
    add(fresh.ratings, cell)
    add(fresh.flips, cell, flips)
    add(fresh.shared, cell, peers > 0)
    add(fresh.weight, cell, weight)

    # A rater who is no reference is still credited, as if they were one more of the earlier.
    credited = pairs.credited
    late, outsider = pairs.position[credited], ~pairs.is_trusted[credited]
    credit_cell = place[late] + log.rater[pairs.row[credited]]
    earlier = peers[late] + outsider
    credit = UNIT / (earlier * (earlier + 1))
    add(hindsight.shared, credit_cell, earlier == 1)
    add(hindsight.weight, credit_cell, credit)

    their_label = log.label[pairs.row]
    for aspect, holds in enumerate(aspects.holds):
        hit, their_hit = holds.take(rows.label), holds.take(their_label)
        their_hits = pairs.per_row(their_hit & pairs.is_trusted)
        shared_hit = weight * hit
        surplus = shared_hit - each * their_hits
        add(fresh.hits[:, aspect], cell, hit)
        add(fresh.shared_hits[:, aspect], cell, shared_hit)
        add(fresh.surplus[:, aspect], cell, surplus)
        add(fresh.discord[:, aspect], cell, np.abs(surplus))

        early_hit, late_hit = their_hit[credited], hit[late]
        surplus = their_hits[late] + (early_hit & outsider) - earlier * late_hit
        add(hindsight.shared_hits[:, aspect], credit_cell, credit * early_hit)
        add(hindsight.surplus[:, aspect], credit_cell, credit * surplus)
        add(hindsight.discord[:, aspect], credit_cell, credit * (early_hit != late_hit))

    follower = (look * raters + rows.rater)[pairs.followers]
    follows = np.bincount(follower, minlength=len(lengths) * raters)
    return Tables(fresh, hindsight, follows.reshape(-1, raters))


@dataclass(frozen=True)
class _Pairs:
    """Each position in a chunk, with each of the latest earlier rows on its item."""

    positions: int
    position: Ints
    row: Ints
    is_trusted: Bools
    credited: Ints  # the pairs whose earlier rater gets a credit in hindsight
    followers: Ints

    def per_row(self, by_pair: Bools) -> Floats:
        return np.bincount(self.position, by_pair, self.positions)

    @classmethod
    def of(cls, chunk: Chunk, trusted_from: Ints) -> Self:
        nothing = np.zeros(0, dtype=np.int64)
        levels = list(chunk.earlier(DEPTH))
        levels += [(nothing, nothing)] * (DEPTH - len(levels))
        position, row = (np.concatenate(each) for each in zip(*levels, strict=True))
        gives_credit = _are_trusted(chunk, chunk.rows, trusted_from)
        gives_credit[levels[-1][0]] = False  # with more answers than this, credits are negligible
        credited = np.flatnonzero(gives_credit[position])
        is_trusted = _are_trusted(chunk, row, trusted_from)
        return cls(len(chunk), position, row, is_trusted, credited, levels[0][0])


def _are_trusted(chunk: Chunk, rows: Ints, trusted_from: Ints) -> Bools:
    if (trusted_from == ALWAYS).all():
        return np.ones(len(rows), dtype=bool)
    log = chunk.log
    stamps = ALWAYS if log.time is None else log.time[rows].view(np.int64)
    return stamps >= trusted_from[log.rater[rows]]
