"""Pools of task types, and a difference in rates over each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from monitor.ratings import Bools, Floats
from monitor.rules.panel.comparison import TINY, of_others
from monitor.rules.panel.counts import Counts, type_cells
from monitor.stats.sequential import evidence_beyond

_POOLED_SHARES = (0.05, 0.25, 0.25)  # of the budget: all task types, the rarer, the commoner
_ONLY_POOL = 0.2  # with one task type; not 1, since the slack counts on pools that overlap
WIDER_POOLS = (1, 2, 0)  # the halves, and then all
_HALVES = slice(1, 3)  # the rarer and the commoner
_SECOND_HALF = 3  # in nats: the price of testing both halves together
_TEAM_Z = 1.5


@dataclass(frozen=True)
class Pools:
    """The sets of task types that are tested: a moved threshold seldom touches only one."""

    members: Floats  # [stretch, aspect, pool, task type], 1 or 0
    shares: Floats  # [stretch, 1, pool, 1], of the budget

    @classmethod
    def of(cls, campaign: Counts, groups: Mapping[str, tuple[int, ...]]) -> Self:
        """All; those with a rate under the campaign's, and the rest; each group; each alone."""
        ratings, hits = campaign.ratings[..., 0], campaign.hits[..., 0]
        is_rare = hits * ratings.sum(-1, keepdims=True) < ratings * hits.sum(-1, keepdims=True)
        cells = np.arange(ratings.shape[-1])
        named = [np.isin(cells, type_cells(np.array(each, int))) for each in groups.values()]
        fixed = np.array([*named, *np.eye(len(cells))])
        members = np.ones((*hits.shape[:2], len(_POOLED_SHARES) + len(fixed), len(cells)))
        members[:, :, 1], members[:, :, 2], members[:, :, 3:] = is_rare, ~is_rare, fixed

        in_use = (ratings[:, 0] > 0) @ fixed.T > 0
        shares = np.empty((len(members), members.shape[2]))
        shares[:, :3] = _POOLED_SHARES
        shares[:, 3:] = (1 - sum(_POOLED_SHARES)) / in_use.sum(axis=1, keepdims=True)
        shares[np.count_nonzero(ratings[:, 0], axis=1) == 1] = _ONLY_POOL
        return cls(members, shares[:, None, :, None])


@dataclass(frozen=True)
class Estimate:
    """A difference over each pool, weighted as by Mantel and Haenszel (1959)."""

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
        halves = evidence[:, :, _HALVES]
        halves += np.maximum(halves.min(axis=2, keepdims=True) - _SECOND_HALF, 0)
        return evidence

    @property
    def variance(self) -> Floats:
        return self.spread / self.weight
