"""A rater, or a group of raters, gives a label more or less often than their colleagues do."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from monitor.config.rules import ShiftRule
from monitor.ratings import Bools, Floats
from monitor.rules.detector import Setup
from monitor.rules.panel.attribution import Attribution, open_case, widened
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import compare
from monitor.rules.panel.difference import Difference
from monitor.rules.panel.groups import Groups
from monitor.rules.panel.phrases import Rates, scope, size
from monitor.rules.panel.rulings import Charge
from monitor.rules.panel.shift import ShiftDetector
from monitor.rules.panel.suspects import Suspect, suspects
from monitor.rules.panel.view import View
from monitor.stats.intervals import Z95
from monitor.wording import listed, percent

_GROUP_SHARE = 0.15  # of the budget, where there is a raters file
_GROUP_LEAD = 2  # in nats: one outlier makes their group look odd too, but less so than themselves
_CLEAR_WEIGHT = 100  # enough to know a gap to within 10 points


class Gap(ShiftDetector):
    def __init__(self, setup: Setup[ShiftRule]) -> None:
        super().__init__(setup)
        self._groups = Groups.of(self.codebook)

    def charges(self, view: View) -> Iterator[Charge]:
        budget = self.budget * (1 - _GROUP_SHARE * bool(self.codebook.traits))
        needed = view.hurdles(budget, view.stretches.crowd)
        by_type = view.comparison.gap, view.comparison.weight, view.comparison.spread
        if not (len(self._groups) or view.may_exceed(needed, *by_type)):
            return
        gaps = view.pooled(*by_type)
        evidence = gaps.beyond(self.rule.tolerance)
        if len(self._groups):
            yield from islice(self._group_charges(view, gaps, evidence), 1)
        culprits = Attribution(view, self.cases, gaps, evidence).culprits(needed, self.codebook)
        for suspect, case in islice(culprits, 1):
            yield self._charge(view, suspect, case, gaps)

    def cleared(self) -> Bools:
        """Those whose whole record is long enough to judge, and shows no sign of a gap."""
        whole, trusted = self.history.totals, self.cases.always_trusted
        each = compare(whole, self.history.is_paired, trusted[None])
        all_types = np.ones((1, each.gap.shape[2]))
        gap = Difference.pooled(all_types, each.gap, each.weight, each.spread)
        is_near = np.abs(gap.value) - Z95 * np.sqrt(gap.variance) <= self.rule.tolerance
        is_clear = is_near & (gap.weight >= _CLEAR_WEIGHT)
        cleared: Bools = np.all(is_clear, axis=(0, 1, 2)) | self.cases.has_recovered
        return cleared

    def _group_charges(self, view: View, by_rater: Difference, theirs: Floats) -> Iterator[Charge]:
        groups, seen = self._groups, view.stretches.ratings.sum(axis=1) > 0
        gaps, is_minority = groups.estimate(by_rater, view.trusted), groups.minorities(seen)
        # A member who was flagged alone still counts toward their group.
        is_free = groups.all_of(view.trusted | self.cases.members("rater"))
        is_free &= groups.all_of(~self.cases.members("group"))
        evidence = gaps.beyond(self.rule.tolerance) * (is_minority & is_free)[:, None, None]
        evidence *= evidence > groups.strongest(theirs) + _GROUP_LEAD
        needed = view.hurdles(self.budget * _GROUP_SHARE, is_minority.sum(axis=1))
        for first in suspects(view.stretches, evidence, needed):
            suspect = widened(view, first, gaps)
            raters = np.flatnonzero(groups.members[suspect.unit] & seen[suspect.stretch]).tolist()
            case = open_case(view, suspect, gaps, groups.names[suspect.unit], "group", raters)
            yield self._charge(view, suspect, case, gaps)

    def _charge(self, view: View, suspect: Suspect, case: Case, gaps: Difference) -> Charge:
        gap = gaps[suspect.at]
        names = [self.codebook.raters[each] for each in case.raters]
        label = self.aspects.names[case.aspect]
        diagnosis = self.aspects.diagnosis(gaps.value[suspect.on_every_aspect], case.aspect)
        stretch, comparison = view.stretches[suspect.stretch], view.comparison[suspect.stretch]
        where = scope(self.codebook, case, stretch)
        rates = Rates.of(comparison, stretch, case, case.raters[:1])
        difference = rates.own - rates.theirs
        if case.party == "rater":
            summary = (
                f"{names[0]} answered {label} on {rates}{where}, "
                f"against {rates.reference('colleagues')}."
            )
            step = f"Go through the examples with {names[0]}, and agree on when to answer {label}."
        elif case.party == "pair":
            diagnosis, other = "far apart", Rates.of(comparison, stretch, case, case.raters[1:])
            # One who did nothing in this stretch was compared by their earlier work.
            theirs = f"{other} for {names[1]}" if other.count else rates.reference(names[1])
            difference = rates.own - other.own if other.count else difference
            summary = f"{names[0]} answered {label} on {rates}{where}, against {theirs}."
            step = (
                f"Nothing shows yet who is right. Have {listed(names)} go through the examples "
                "together, or have another rater judge them."
            )
        else:
            diagnosis, difference = f"{diagnosis} as a group", float(gap.value)
            rates = Rates.of(comparison, stretch, case, case.raters)
            summary = (
                f"Raters with {case.subject} ({listed(sorted(names), 3)}) answered {label} on "
                f"{rates}{where}, against "
                f"{percent(np.clip(rates.own - difference, 0, 1).round(6))} for the others. "
                "This is an association, and need not be the cause."
            )
            step = "Check what else these raters have in common, and compare them on anchor items."
        measured = size(difference, float(gap.variance), f"difference in {label} rate")
        return Charge(case, stretch, diagnosis, summary, step, measured)
