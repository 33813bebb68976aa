"""A rater against their colleagues, within each task type."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats
from monitor.rules.panel.contrasts import UNIT
from monitor.rules.panel.counts import MOST_TASK_TYPES, Counts

TINY = 1e-9


@dataclass(frozen=True)
class Comparison:
    """Each field broadcasts to [stretch, aspect, task type, rater]."""

    ratings: Floats  # of the rater's, that were compared
    colleagues: Floats  # the ratings that they were compared with
    own: Floats  # the rater's rate
    gap: Floats  # theirs less their colleagues'
    weight: Floats  # the gap's variance is `spread / weight`
    spread: Floats

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(getattr(self, each.name)[index] for each in fields(self)))


class Past(NamedTuple):
    counts: Counts  # the totals before the stretch
    trusted: Bools  # whose may serve as a reference


def compare(
    within: Counts, is_paired: Bools, trusted: Bools, past: Past | None = None
) -> Comparison:
    """`trusted` is [stretch, rater]: who may serve as a reference throughout the stretch."""
    if is_paired.all():
        return _on_shared_items(within)
    by_type = _by_task_type(within, trusted[:, None, None, :], past)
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
    # Credits on items that were shared long ago mostly reflect whoever answered last.
    is_current = counts.weight <= UNIT * counts.shared
    items = counts.shared * is_current
    return Comparison(items, items, own, gap, counts.weight * is_current / UNIT, spread)


def _by_task_type(within: Counts, trusted: Bools, past: Past | None) -> Comparison:
    """Against colleagues in the same stretch, and their earlier work where that falls short."""
    ratings, hits = within.ratings.astype(float), within.hits.astype(float)
    reference, their_hits = of_others(ratings, trusted) + TINY, of_others(hits, trusted)
    effective = reference
    if past and (ratings > reference).any():
        earlier = of_others(past.counts.ratings, past.trusted)
        borrowed = np.clip(ratings - reference, 0, earlier) / (earlier + TINY)
        their_hits += borrowed * of_others(past.counts.hits, past.trusted)
        effective = (reference + borrowed * earlier) ** 2 / (reference + borrowed**2 * earlier)
        reference = reference + borrowed * earlier
    weight = ratings * effective / (ratings + effective)
    weight[:, :, MOST_TASK_TYPES - 1 :] = 0
    pooled = (hits + their_hits + 0.5) / (ratings + reference + 1)
    own = hits / (ratings + TINY)
    compared, gap = ratings * (weight > TINY**0.5), own - their_hits / reference
    return Comparison(compared, reference, own, gap, weight, pooled * (1 - pooled))


def of_others(counts: NDArray[Any], trusted: Bools) -> NDArray[Any]:
    counted = counts if trusted.all() else counts * trusted
    others: NDArray[Any] = counted.sum(axis=-1, keepdims=True) - counted
    return others
