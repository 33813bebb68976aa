"""The parts of a sentence about rates."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.findings import Size
from monitor.ratings import Codebook
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import TINY, Comparison
from monitor.rules.panel.counts import MOST_TASK_TYPES
from monitor.rules.panel.stretches import Stretches
from monitor.stats.intervals import Z95
from monitor.wording import counted, listed, percent


@dataclass(frozen=True)
class Rates:
    """Some raters' rate on a case's task types, and their colleagues' on the same mix."""

    count: int
    their_count: int
    own: float
    theirs: float
    is_paired: bool

    @classmethod
    def of(cls, comparison: Comparison, stretch: Stretches, case: Case, raters: list[int]) -> Self:
        """`comparison` is that of one stretch."""
        cells, is_paired = np.ix_(case.task_types, raters), bool(stretch.is_paired)
        ratings = comparison.ratings[0][cells]
        weight = (comparison.weight[0][cells] if is_paired else ratings) + TINY
        own, gap = (
            float(np.average(each[case.aspect][cells], weights=weight).round(6))
            for each in (comparison.own, comparison.gap)
        )
        count, their_count = round(ratings.sum()), round(comparison.colleagues[0][cells].sum())
        return cls(count, their_count, own, min(max(own - gap, 0), 1), is_paired)

    def __str__(self) -> str:
        if self.is_paired:
            return f"{percent(self.own)} of {counted(self.count, 'shared item')}"
        hits = round(self.own * self.count)
        return f"{hits:,} of {counted(self.count, 'rating')} ({percent(self.own)})"

    def reference(self, who: str) -> str:
        if self.is_paired:
            return f"{percent(self.theirs)} for {who} on the same items"
        return f"{percent(self.theirs)} of {counted(self.their_count, 'rating')} by {who}"


def scope(codebook: Codebook, case: Case, stretch: Stretches) -> str:
    """' in a and b', or nothing if the case covers every task type so far."""
    types = set(case.task_types)
    seen = set(np.flatnonzero(stretch.ratings.any(axis=1)).tolist())
    if types >= seen:
        return ""
    for name, members in codebook.groups.items():
        if len(types) > 1 and types == seen.intersection(members):
            return f" in {name}"

    def named(codes: set[int]) -> str:
        names = sorted(codebook.task_types[each] for each in codes if each < MOST_TASK_TYPES - 1)
        return listed(names, 3) or "the task types that came last"

    if len(types) > 2 and len(seen - types) <= 2:
        return f" in every task type but {named(seen - types)}"
    return f" in {named(types)}"


def size(value: float, variance: float, measure: str) -> Size:
    reach = Z95 * variance**0.5
    figures = np.clip([value, value - reach, value + reach], -1, 1).round(4).tolist()
    return Size(figures[0], figures[1], figures[2], measure)
