"""The stretches of the past that are tested at each look.

A stretch is the difference of two running totals. The older the totals, the fewer are kept.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.runs import common_inflation
from monitor.rules.panel.wander import BLOCK, block_scores, wander_inflation
from monitor.stats.codes import find_runs

SPACINGS = 2 ** np.arange(8)  # a stretch begins at a multiple of one, 2 to 4 of them back
_WHOLE_SHARE = 0.5  # of the budget, for the stretch that begins with the log
_HALF_SPENT = 120  # the later stretches have used half of theirs by this look


@dataclass(frozen=True)
class Stretches:
    """Stretches of the log, in order of the look at which they end."""

    start: Ints  # looks, of which 0 is the empty log
    end: Ints
    share: Floats  # of the budget
    before: Counts  # the totals at the start
    within: Counts
    campaign: Counts  # the totals at the end, over all raters
    onset: Ints  # [stretch, 2], for `moment_at`
    crowd: Ints
    is_paired: Bools  # whether only shared items are a fair comparison
    inflation: Floats  # of variances, by the runs and wandering that the whole panel shows

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: int | Ints | Bools) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    @property
    def ratings(self) -> Ints:
        """From the start of the log, as [stretch, task type, rater]."""
        ratings: Ints = (self.before.ratings + self.within.ratings)[..., 0, :, :]
        return ratings

    def most_at_look(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each stretch, the greatest value among the stretches that end with it."""
        firsts, lengths = find_runs(self.end)
        return np.repeat(np.maximum.reduceat(values, firsts), lengths, axis=0)


@dataclass(frozen=True)
class Looks:
    """The totals at some looks, in order."""

    number: Ints
    totals: NDArray[Any]
    moments: Ints
    wander: Ints  # running sums of block scores

    def __getitem__(self, chosen: slice | Bools) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def extended(self, added: NDArray[Any], moments: Ints) -> Self:
        """With further looks, given the counts that each adds."""
        known = len(self.number)
        number = np.append(self.number, self.number[-1] + 1 + np.arange(len(added)))
        totals = np.concatenate([self.totals, added])
        for look in range(known, len(totals)):  # cumsum is slow along a leading axis
            totals[look] += totals[look - 1]

        ends = known + np.flatnonzero(number[known:] % BLOCK == 0)
        before = totals[np.searchsorted(number, number[ends] - BLOCK)]
        scores = np.zeros((len(added), *self.wander.shape[1:]), dtype=np.int64)
        scores[ends - known] = block_scores(Counts(before), Counts(totals[ends] - before))
        wander = np.concatenate([self.wander, self.wander[-1] + scores.cumsum(axis=0)])
        return type(self)(number, totals, np.vstack([self.moments, moments]), wander)


def still_needed(looks: Ints, now: int) -> Bools:
    may_start = (looks[:, None] % SPACINGS == 0) & (now - looks[:, None] < 4 * SPACINGS)
    needed: Bools = (may_start.any(axis=1) | (looks == 0) | (looks == now)) & (looks <= now)
    return needed


def due_stretches(looks: Looks, crowd: Ints, is_paired: Bools, pace: int) -> Stretches:
    """For each new look, the stretch from the start of the log and the later ones that are due."""
    ends = looks.number[len(looks.number) - len(crowd) :, None]
    spacing = np.repeat(SPACINGS, 2)
    starts = (ends // spacing - np.tile([2, 3], len(SPACINGS))) * spacing
    is_due = (starts > 0) & (spacing >= pace) & (ends % np.maximum(spacing // 4, 1) == 0)
    starts = np.maximum(starts, 0)
    spent, spent_next = (each / (each + _HALF_SPENT) for each in (starts, starts + spacing))
    shares = (1 - _WHOLE_SHARE) * (spent_next - spent) / len(SPACINGS)

    look, column = np.nonzero(np.insert(is_due, 0, True, axis=1) & (ends % pace == 0))
    start, end = np.insert(starts, 0, 0, axis=1)[look, column], ends[look, 0]
    share = np.insert(shares, 0, _WHOLE_SHARE, axis=1)[look, column]
    first, last = np.searchsorted(looks.number, [start, end])
    before, within = looks.totals.take(first, axis=0), looks.totals.take(last, axis=0)
    within -= before
    new = looks[len(looks.number) - len(crowd) :]
    campaign = Counts(new.totals.sum(axis=-1, keepdims=True))
    inflation = common_inflation(Counts(new.totals), is_paired)
    inflation = np.maximum(inflation, wander_inflation(new.wander) * ~is_paired)
    by_look = crowd[look], is_paired[look], inflation[look]
    counts = Counts(before), Counts(within), campaign[look]
    return Stretches(start, end, share, *counts, looks.moments[first], *by_look)
