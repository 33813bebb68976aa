"""Stretches of the log, with each rater set against their colleagues."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from monitor.ratings import Floats, Ints
from monitor.rules.panel.cases import Cases
from monitor.rules.panel.comparison import Past, compare
from monitor.rules.panel.difference import Difference
from monitor.rules.panel.pools import Pools
from monitor.rules.panel.runs import own_inflation
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.suspects import hurdles


class View:
    def __init__(
        self, stretches: Stretches, cases: Cases, groups: Mapping[str, tuple[int, ...]]
    ) -> None:
        self.stretches = stretches
        self.trusted = cases.trusted(stretches)  # [stretch, rater]
        self.testable = cases.testable(stretches)
        past = Past(stretches.before, cases.always_trusted)
        self.comparison = compare(stretches.within, stretches.is_paired, self.trusted, past)
        self.pools = Pools.of(stretches.campaign, groups)

    @cached_property
    def inflation(self) -> Floats:
        """Of variances, by runs of one label, as [stretch, 1, 1, rater]."""
        # One long run says little about how long a rater's runs are, so other stretches help.
        own = self.stretches.most_at_look(own_inflation(self.stretches.within))
        inflation: Floats = np.maximum(self.stretches.inflation[:, None], own)
        return inflation[:, None, None, :]

    def may_exceed(self, needed: Floats, value: Floats, weight: Floats, spread: Floats) -> bool:
        """Whether any pool could have the evidence needed, which is far cheaper than pooling.

        By the Cauchy-Schwarz inequality, no pool's squared z exceeds the sum of the task types'.
        Inflation, the tolerance and the team's part only take from it.
        """
        most = (value**2 * weight / spread).sum(axis=2) / 2
        return bool(((most > needed.min(axis=2)) & self.testable[:, None]).any())

    def pooled(self, value: Floats, weight: Floats, spread: Floats) -> Difference:
        estimate = Difference.pooled(self.pools.members, value, weight / self.inflation, spread)
        return estimate.net_of_team(self.trusted[:, None, None, :])

    def hurdles(self, budget: float, rivals: Ints) -> Floats:
        aspects = self.pools.members.shape[1]
        return hurdles(self.stretches, budget * self.pools.shares / aspects, rivals)
