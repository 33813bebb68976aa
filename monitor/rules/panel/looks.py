"""The running totals as they stood at some looks."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Ints
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.wander import BLOCK, block_scores


@dataclass(frozen=True)
class Looks:
    """In order of number."""

    number: Ints
    totals: NDArray[Any]
    moments: Ints
    wander: Ints  # running sums of block scores

    def __getitem__(self, chosen: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def index(self, numbers: Ints) -> Ints:
        return np.searchsorted(self.number, numbers)

    def totals_at(self, numbers: Ints) -> Counts:
        return Counts(self.totals.take(self.index(numbers), axis=0))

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
