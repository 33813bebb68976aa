"""The parts of a sentence about rates."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.findings import Size
from monitor.ratings import Codebook
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import TINY, Comparison
from monitor.rules.panel.counts import MOST_TASK_TYPES
from monitor.stats.intervals import Z95
from monitor.wording import counted, listed, percent


@dataclass(frozen=True)
class Rates:
    """Some raters' rate on a case's task types, and their colleagues' on the same mix."""

    count: int
    own: float
    theirs: float
    is_paired: bool

    @classmethod
    def of(cls, comparison: Comparison, case: Case, raters: list[int], is_paired: bool) -> Self:
        """`comparison` is that of one stretch."""
        cells = np.ix_(case.task_types, raters)
        ratings = comparison.ratings[0][cells]
        weight = (comparison.weight[0][cells] if is_paired else ratings) + TINY
        own, gap = (
            np.average(each[case.aspect][cells], weights=weight).round(6)
            for each in (comparison.own, comparison.gap)
        )
        return cls(int(ratings.sum()), float(own), float(np.clip(own - gap, 0, 1)), is_paired)

    def __str__(self) -> str:
        if self.is_paired and self.count:
            return f"{percent(self.own)} of {counted(self.count, 'shared item')}"
        hits = round(self.own * self.count)
        return f"{hits:,} of {counted(self.count, 'rating')} ({percent(self.own)})"

    @property
    def basis(self) -> str:
        return "on the same items" if self.is_paired else "on like items"


def scope(codebook: Codebook, case: Case, whole_ratings: np.ndarray) -> str:
    """' in a and b', or nothing if the case covers every task type so far."""
    types = set(case.task_types)
    if types >= set(np.flatnonzero(whole_ratings.sum(axis=-1)).tolist()):
        return ""
    for name, members in codebook.groups.items():
        if len(types) > 1 and types == {each for each in members if whole_ratings[each].any()}:
            return f" in {name}"
    named = sorted(codebook.task_types[each] for each in types if each < MOST_TASK_TYPES - 1)
    return f" in {listed(named, 4) or 'the less usual task types'}"


def size(value: float, variance: float, measure: str) -> Size:
    reach = Z95 * variance**0.5
    figures = np.clip([value, value - reach, value + reach], -1, 1).round(4).tolist()
    return Size(figures[0], figures[1], figures[2], measure)
