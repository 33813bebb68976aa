"""A rater against their colleagues, within each task type and then over pools of task types."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.panel.contrasts import UNIT
from monitor.rules.panel.counts import MOST_TASK_TYPES, Counts, type_cells
from monitor.stats.sequential import evidence_beyond

TINY = 1e-9
_POOLED_SHARES = (0.1, 0.25, 0.25)  # of the budget: all task types, the rarer, the commoner


@dataclass(frozen=True)
class Comparison:
    """Each field broadcasts to [stretch, aspect, task type, rater]."""

    ratings: Floats  # of the rater's, that were compared
    own: Floats  # the rater's rate
    gap: Floats  # theirs less their colleagues'
    weight: Floats  # the gap's variance is `spread / weight`
    spread: Floats

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(getattr(self, each.name)[index] for each in fields(self)))


def compare(
    within: Counts, before: Counts, is_paired: Bools, trusted: Bools, always_trusted: Bools
) -> Comparison:
    """`trusted` is [stretch, rater]: who may serve as a reference throughout the stretch."""
    if is_paired.all():
        return _on_shared_items(within)
    by_type = _by_task_type(within, before, trusted[:, None, None, :], always_trusted)
    if not is_paired.any():
        return by_type
    both, chosen = (_on_shared_items(within), by_type), is_paired[:, None, None, None]
    return Comparison(
        *(np.where(chosen, *(getattr(way, each.name) for way in both)) for each in fields(by_type))
    )


def _on_shared_items(counts: Counts) -> Comparison:
    weight = counts.weight + TINY
    discord, total = (each.sum(axis=-1, keepdims=True) for each in (counts.discord, counts.weight))
    spread = (discord + UNIT / 2) / (total + UNIT) / 2
    own, gap = counts.shared_hits / weight, counts.surplus / weight
    return Comparison(counts.shared, own, gap, counts.weight / UNIT, spread)


def _by_task_type(within: Counts, before: Counts, trusted: Bools, always: Bools) -> Comparison:
    """Against colleagues in the same stretch, and their earlier work where that falls short."""
    ratings, hits = within.ratings, within.hits
    theirs, their_hits = of_others(ratings, trusted), of_others(hits, trusted)
    past, past_hits = of_others(before.ratings, always), of_others(before.hits, always)
    borrowed = np.clip(ratings - theirs, 0, past) / (past + TINY)
    reference = theirs + borrowed * past + TINY
    their_hits = their_hits + borrowed * past_hits
    effective = reference**2 / (theirs + borrowed**2 * past + TINY)
    weight = ratings * effective / (ratings + effective)
    weight[:, :, MOST_TASK_TYPES - 1 :] = 0
    pooled = (hits + their_hits + 0.5) / (ratings + reference + 1)
    own = hits / (ratings + TINY)
    compared = ratings * (weight > 0.1)
    return Comparison(compared, own, own - their_hits / reference, weight, pooled * (1 - pooled))


def of_others(counts: Ints, trusted: Bools) -> NDArray[Any]:
    counted = counts * trusted
    others: NDArray[Any] = counted.sum(axis=-1, keepdims=True) - counted
    return others


@dataclass(frozen=True)
class Pools:
    """The sets of task types that are tested: a moved threshold seldom touches only one."""

    members: Floats  # [stretch, aspect, pool, task type], 1 or 0
    shares: Floats  # [stretch, 1, pool, 1], of the budget

    @classmethod
    def of(cls, whole: Counts, groups: Mapping[str, tuple[int, ...]]) -> Self:
        """All; those with a rate under the campaign's, and the rest; each group; each alone."""
        ratings, hits = whole.ratings.sum(axis=-1), whole.hits.sum(axis=-1)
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
        shares[np.count_nonzero(ratings[:, 0], axis=1) == 1] = 1  # the pools are all one test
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

    def inflated(self, factor: Floats) -> Self:
        return type(self)(self.value, self.weight / factor, self.spread)

    def beyond(self, tolerance: float) -> Floats:
        return evidence_beyond(tolerance, self.value, self.weight, self.spread)

    @property
    def variance(self) -> Floats:
        return self.spread / self.weight
