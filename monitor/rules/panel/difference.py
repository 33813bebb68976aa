"""A difference in rates over each pool of task types, and the evidence that it gives."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from monitor.ratings import Bools, Floats
from monitor.rules.panel.comparison import TINY, of_others
from monitor.rules.panel.pools import HALVES
from monitor.stats.sequential import evidence_beyond

_SECOND_HALF = 3  # in nats: the price of testing both halves together
_TEAM_Z = 1.5


@dataclass(frozen=True)
class Difference:
    """Task types are weighted as by Mantel and Haenszel (1959)."""

    value: Floats
    weight: Floats
    spread: Floats

    @classmethod
    def pooled(cls, members: Floats, value: Floats, weight: Floats, spread: Floats) -> Self:
        total = members @ weight + TINY
        return cls(members @ (value * weight) / total, total, members @ (spread * weight) / total)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.value[index], self.weight[index], self.spread[index])

    def merged(self) -> Self:
        """The raters taken together."""
        total = self.weight.sum(axis=-1)
        value, spread = ((each * self.weight).sum(-1) / total for each in (self.value, self.spread))
        return type(self)(value, total, spread)

    def net_of_team(self, trusted: Bools) -> Self:
        """Less the colleagues' own difference, where that plainly points the same way.

        After a new guideline, everyone differs from the answers that were given before it.
        """
        theirs = of_others(self.weight, trusted) + TINY
        common = of_others(self.value * self.weight, trusted) / theirs
        is_common = (common * self.value > 0) & (common**2 * theirs > _TEAM_Z**2 * self.spread)
        if not is_common.any():
            return self
        left = self.value * np.maximum(1 - common / np.where(is_common, self.value, np.inf), 0)
        return type(self)(left, self.weight / (1 + is_common * self.weight / theirs), self.spread)

    def beyond(self, tolerance: float) -> Floats:
        """The evidence in each pool. The halves share no ratings, so one can add to the other."""
        evidence = evidence_beyond(tolerance, self.value, self.weight, self.spread)
        halves = evidence[:, :, HALVES]
        halves += np.maximum(halves.min(axis=2, keepdims=True) - _SECOND_HALF, 0)
        return evidence

    @property
    def variance(self) -> Floats:
        return self.spread / self.weight
