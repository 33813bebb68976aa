"""Stretches of the log, with each rater set against their colleagues."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.panel.cases import Cases
from monitor.rules.panel.comparison import Comparison, Past, compare
from monitor.rules.panel.pools import Estimate, Pools
from monitor.rules.panel.runs import own_inflation
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.suspects import hurdles


@dataclass(frozen=True)
class View:
    stretches: Stretches
    comparison: Comparison
    pools: Pools
    inflation: Floats  # [stretch, 1, 1, rater]: of variances, by runs of one label
    trusted: Bools  # [stretch, rater]
    testable: Bools

    @classmethod
    def of(cls, stretches: Stretches, cases: Cases, groups: Mapping[str, tuple[int, ...]]) -> Self:
        within, trusted = stretches.within, cases.trusted(stretches)
        # One long run says little about how long a rater's runs are, so other stretches help.
        own = stretches.most_at_look(own_inflation(within))
        inflation = np.maximum(stretches.inflation[:, None], own)
        return cls(
            stretches,
            compare(
                within, stretches.is_paired, trusted, Past(stretches.before, cases.always_trusted)
            ),
            Pools.of(stretches.campaign, groups),
            inflation[:, None, None, :],
            trusted,
            cases.testable(stretches),
        )

    def pooled(self, value: Floats, weight: Floats, spread: Floats) -> Estimate:
        estimate = Estimate.pooled(self.pools.members, value, weight / self.inflation, spread)
        return estimate.net_of_team(self.trusted[:, None, None, :])

    def hurdles(self, budget: float, rivals: Ints) -> Floats:
        aspects = self.pools.members.shape[1]
        return hurdles(self.stretches, budget * self.pools.shares / aspects, rivals)
