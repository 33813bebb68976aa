"""The stretches of the past that are tested at each look.

A stretch is the difference of two running totals. The older the totals, the fewer are kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.looks import Looks
from monitor.rules.panel.runs import common_inflation
from monitor.rules.panel.wander import wander_inflation
from monitor.stats.codes import find_runs

SPACINGS = 2 ** np.arange(8)  # a stretch begins at a multiple of one, 2 to 4 of them back
_WHOLE_SHARE = 0.5  # of the budget, for the stretch that begins with the log
_HALF_SPENT = 120  # the later stretches have used half of theirs by this look


@dataclass(frozen=True, eq=False)
class Stretches:
    """Stretches of the log, in order of the look at which they end.

    Their counts are large, and are worked out only for those that are asked about.
    """

    looks: Looks
    start: Ints  # looks, of which 0 is the empty log
    end: Ints
    share: Floats  # of the budget
    crowd: Ints
    is_paired: Bools  # whether only shared items are a fair comparison

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: int | slice | Bools) -> Self:
        return type(self)(self.looks, *(getattr(self, f.name)[chosen] for f in fields(self)[1:]))

    def in_batches(self, size: int) -> Iterator[Self]:
        """About so many stretches at a time, and never part of a look."""
        firsts, _ = find_runs(self.end)
        opening, _ = find_runs(firsts // size)
        for first, end in pairwise([*firsts[opening], len(self)]):
            yield self[first:end]

    @cached_property
    def before(self) -> Counts:
        """The totals at the start."""
        return self.looks.totals_at(self.start)

    @cached_property
    def within(self) -> Counts:
        table = self.looks.totals_at(self.end).table
        table -= self.before.table
        return Counts(table)

    @property
    def ratings(self) -> Ints:
        """From the start of the log, as [stretch, task type, rater]."""
        ratings: Ints = (self.before.ratings + self.within.ratings)[..., 0, :, :]
        return ratings

    @property
    def onset(self) -> Ints:
        """As [stretch, 2], for `moment_at`."""
        return self.looks.moments[self.looks.index(self.start)]

    @property
    def campaign(self) -> Counts:
        """The totals at the end, over all raters."""
        firsts, lengths = find_runs(self.end)
        by_look = self.looks.totals_at(self.end[firsts]).table.sum(axis=-1, keepdims=True)
        return Counts(np.repeat(by_look, lengths, axis=0))

    @property
    def inflation(self) -> Floats:
        """Of variances, by the runs and wandering that the whole panel shows."""
        firsts, lengths = find_runs(self.end)
        looks, is_paired = self.looks[self.looks.index(self.end[firsts])], self.is_paired[firsts]
        by_runs = common_inflation(Counts(looks.totals), is_paired)
        return np.repeat(np.maximum(by_runs, wander_inflation(looks.wander) * ~is_paired), lengths)

    def most_at_look(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each stretch, the greatest value among the stretches that end with it."""
        firsts, lengths = find_runs(self.end)
        return np.repeat(np.maximum.reduceat(values, firsts), lengths, axis=0)


def still_needed(looks: Ints, now: int) -> Bools:
    may_start = (looks[:, None] % SPACINGS == 0) & (now - looks[:, None] < 4 * SPACINGS)
    needed: Bools = (may_start.any(axis=1) | (looks == 0) | (looks == now)) & (looks <= now)
    return needed


def due_stretches(looks: Looks, crowd: Ints, is_paired: Bools, stride: int) -> Stretches:
    """For each new look, the stretch from the start of the log and the later ones that are due."""
    ends = looks.number[len(looks.number) - len(crowd) :, None]
    spacing = np.repeat(SPACINGS, 2)
    starts = (ends // spacing - np.tile([2, 3], len(SPACINGS))) * spacing
    is_due = (starts > 0) & (spacing >= stride) & (ends % np.maximum(spacing // 4, 1) == 0)
    starts = np.maximum(starts, 0)
    spent, spent_next = (each / (each + _HALF_SPENT) for each in (starts, starts + spacing))
    shares = (1 - _WHOLE_SHARE) * (spent_next - spent) / len(SPACINGS)

    look, column = np.nonzero(np.insert(is_due, 0, True, axis=1) & (ends % stride == 0))
    start, end = np.insert(starts, 0, 0, axis=1)[look, column], ends[look, 0]
    share = np.insert(shares, 0, _WHOLE_SHARE, axis=1)[look, column]
    return Stretches(looks, start, end, share, crowd[look], is_paired[look])
