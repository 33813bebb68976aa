"""The rule to beat: a rater's rolling rate on a task type is far from the others' together."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Ints, Ratings
from monitor.stats.intervals import ratio


@dataclass(frozen=True)
class RollingRule:
    gap: float
    window: int  # the rater's latest ratings of the task type
    min_n: int

    def breaches(self, ratings: Ratings, looks: Ints) -> Bools:
        """As [look, rater]. A look is the number of ratings seen."""
        hits, n = self._windows(ratings, looks)
        their_hits, their_n = (each.sum(axis=2, keepdims=True) - each for each in (hits, n))
        gap = np.abs(ratio(hits, n) - ratio(their_hits, their_n))
        return ((gap > self.gap) & (np.minimum(n, their_n) >= self.min_n)).any(axis=1)

    def _windows(self, ratings: Ratings, looks: Ints) -> tuple[Ints, Ints]:
        """Hits and ratings, as [look, task type, rater]."""
        shape = len(ratings.codebook.task_types), len(ratings.codebook.raters)
        cell = np.ravel_multi_index((ratings.task_type, ratings.rater), shape)
        order = np.argsort(cell, kind="stable")
        hits = np.append(0, np.cumsum(_watched(ratings)[order]))
        keys, cells = cell[order] * len(ratings) + order, np.arange(np.prod(shape)) * len(ratings)
        ends = np.searchsorted(keys, cells + looks[:, None])
        starts = np.maximum(np.searchsorted(keys, cells), ends - self.window)
        return (hits[ends] - hits[starts]).reshape(-1, *shape), (ends - starts).reshape(-1, *shape)


def _watched(ratings: Ratings) -> Bools:
    """Present; or else the upper half of a scale, or the first class: where the faults are put."""
    scale = ratings.codebook.scale
    if ratings.present is not None:
        return ratings.present
    return ratings.label >= len(scale.labels) // 2 if scale.ordinal else ratings.label == 0


BASELINE = RollingRule(gap=0.271, window=400, min_n=40)  # the best such rule at 5% false alarms
