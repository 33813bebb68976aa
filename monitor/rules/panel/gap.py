"""A rater, or a group of raters, gives a label more or less often than their colleagues do."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from monitor.config.rules import ShiftRule
from monitor.ratings import Bools
from monitor.rules.detector import Setup
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import Estimate, compare
from monitor.rules.panel.fold import Charge
from monitor.rules.panel.groups import Groups
from monitor.rules.panel.phrases import Rates, scope, size
from monitor.rules.panel.shift import Scores, ShiftDetector, View
from monitor.rules.panel.suspects import Suspect, suspects
from monitor.stats.intervals import Z95
from monitor.wording import listed, percent

_GROUP_SHARE = 0.15  # of the budget, where there is a raters file
_CLEAR_ERROR = 0.05  # a rater is not called clear while their gap has a larger standard error

_NEXT_STEPS = {
    "rater": "Go through the example items with {who}, and agree on when to answer {label}.",
    "pair": "Nothing shows yet who is right. Have {who} go through the example items together, "
    "or have another rater judge them.",
    "group": "This is an association, not a cause. Check what else {who} have in common, and "
    "compare the groups on the same items.",
}


class Gap(ShiftDetector):
    def __init__(self, setup: Setup[ShiftRule]) -> None:
        super().__init__(setup)
        self._groups = Groups.of(self.codebook)

    def charges(self, view: View) -> Iterator[Charge]:
        each = view.comparison
        estimate = Estimate.pooled(view.pools.members, each.gap, each.weight, each.spread)
        scores = self._scores(estimate.inflated(view.inflation))
        if len(self._groups):
            yield from islice(self._group_charges(view, scores), 1)
        budget = self.budget * (1 - _GROUP_SHARE * bool(self.codebook.traits))
        for suspect, case, has_dragged in islice(self.culprits(view, scores, budget), 1):
            yield self._charge(view, suspect, case, scores.estimate[suspect.at], has_dragged)

    def cleared(self) -> Bools:
        """Those whose whole record is long enough to judge, and shows no sign of a gap."""
        whole, trusted = self.history.totals, self.cases.always_trusted
        each = compare(whole, whole - whole, self.history.is_paired, trusted[None], trusted)
        overall = Estimate.pooled(
            np.ones((1, whole.table.shape[2])), each.gap, each.weight, each.spread
        )
        gap, error = np.abs(overall.value), np.sqrt(overall.variance)
        is_near = (gap - Z95 * error <= self.rule.tolerance).all(axis=(0, 1, 2))
        is_known = overall.weight[0, 0, 0] >= 0.25 / _CLEAR_ERROR**2
        cleared: Bools = (is_known & is_near) | self.cases.has_recovered
        return cleared

    def _scores(self, estimate: Estimate) -> Scores:
        return Scores(estimate, estimate.beyond(self.rule.tolerance))

    def _group_charges(self, view: View, by_rater: Scores) -> Iterator[Charge]:
        seen = view.stretches.whole.ratings.any(axis=(1, 2))
        scores = self._scores(self._groups.estimate(by_rater.estimate, view.trusted))
        is_testable = self._groups.testable(seen)
        is_free = ~(self._groups.members & self.cases.members("group")).any(axis=1)
        is_fresh = self._groups.all_of(view.trusted | self.cases.blamed)
        # One outlier makes their group look odd too, but less so than themselves.
        explains = scores.evidence > self._groups.strongest(by_rater.evidence) + 1
        evidence = scores.evidence * explains * (is_testable & is_free & is_fresh)[:, None, None]
        needed = self.hurdles(view, self.budget * _GROUP_SHARE, is_testable.sum(axis=1))
        for suspect in suspects(view.stretches, evidence, needed):
            raters = np.flatnonzero(self._groups.members[suspect.unit] & seen[suspect.stretch])
            estimate, subject = scores.estimate[suspect.at], self._groups.names[suspect.unit]
            side = int(np.sign(estimate.value))
            case = self.case(view, suspect, subject, "group", raters.tolist(), side)
            yield self._charge(view, suspect, case, estimate, has_dragged=True)

    def _charge(
        self, view: View, suspect: Suspect, case: Case, estimate: Estimate, has_dragged: bool
    ) -> Charge:
        stretch = view.stretches[suspect.stretch]
        names = [self.codebook.raters[each] for each in case.raters]
        raters = case.raters if case.party == "group" else case.raters[:1]
        rates = Rates.of(view.comparison[suspect.stretch], case, raters, bool(stretch.is_paired))
        label, where = (
            self.aspects.names[case.aspect],
            scope(self.codebook, case, stretch.whole.ratings[0]),
        )
        who, others, theirs = names[0], "colleagues", rates.theirs
        diagnosis = self.aspects.diagnosis(case.side)
        if case.party == "group":
            who, others = f"Raters with {case.subject} ({listed(sorted(names), 3)})", "the others"
            theirs = float(np.clip(rates.own - estimate.value, 0, 1).round(6))
            diagnosis = f"{diagnosis} group"
        elif case.party == "pair":
            diagnosis = "far apart"
            others = f"colleagues, {names[1]} most of all," if stretch.crowd > 2 else names[1]
        return Charge(
            case,
            view.stretches.began(suspect.stretch),
            has_dragged,
            diagnosis,
            f"{who} answered {label} on {rates}{where}, "
            f"against {percent(theirs)} for {others} {rates.basis}.",
            _NEXT_STEPS[case.party].format(who=listed(sorted(names), 3), label=label),
            size(rates.own - theirs, float(estimate.variance), f"difference in {label} rate"),
        )
