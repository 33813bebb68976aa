"""The sets of task types that are tested: a moved threshold seldom touches only one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Floats
from monitor.rules.panel.counts import Counts, type_cells

_POOLED_SHARES = (0.05, 0.25, 0.25)  # of the budget: all task types, the rarer, the commoner
_ONLY_POOL = 0.2  # with one task type; not 1, since the slack counts on pools that overlap
WIDER_POOLS = (1, 2, 0)  # the halves, and then all
HALVES = slice(1, 3)  # the rarer and the commoner


@dataclass(frozen=True)
class Pools:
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
