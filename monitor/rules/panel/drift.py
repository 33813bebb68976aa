"""A rater has moved away from their own past, and their colleagues have not moved with them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from monitor.ratings import Floats
from monitor.rules.panel.attribution import Attribution
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import TINY, Comparison, compare
from monitor.rules.panel.difference import Difference
from monitor.rules.panel.phrases import Rates, scope, size
from monitor.rules.panel.rulings import Charge
from monitor.rules.panel.shift import ShiftDetector
from monitor.rules.panel.suspects import DRIFT_SLACK, Suspect
from monitor.rules.panel.view import View
from monitor.wording import listed, percent


class Drift(ShiftDetector):
    stride = 2

    def charges(self, view: View) -> Iterator[Charge]:
        """Both the rater's gap and their own rate must have changed.

        The first alone could be a colleague's doing, and the second alone a new batch of items.
        A move toward the colleagues is what coaching hopes for, and is no alert.
        """
        before, always = view.stretches.before, self.cases.always_trusted
        past = compare(before, view.stretches.is_paired, always[None])
        needed = view.hurdles(self.budget * DRIFT_SLACK, view.stretches.crowd)
        change, weight, spread = _change_in_rate(view.comparison, past)
        if not view.may_exceed(needed, change, weight, spread):
            return
        own = Difference.pooled(view.pools.members, change, weight / view.inflation, spread)
        net, earlier_gap = _change_in_gap(view, past)
        # The past of one who has recovered includes their bad spell, and leaving it is no drift.
        is_return = self.cases.has_recovered & (earlier_gap * net.value < 0)
        beyond_return = replace(net, value=net.value + earlier_gap * is_return)
        is_away = (own.value * net.value > 0) & (net.value * (net.value + 2 * earlier_gap) > 0)
        evidence = np.minimum(*(each.beyond(self.rule.tolerance) for each in (beyond_return, own)))
        attribution = Attribution(view, self.cases, net, evidence * is_away, own_past_decides=True)
        for suspect, case in islice(attribution.culprits(needed, self.codebook), 1):
            baseline = round(max(float(earlier_gap[suspect.at]) * case.side, 0), 6)
            yield self._charge(view, past, suspect, replace(case, baseline=baseline), net)

    def _charge(
        self, view: View, past: Comparison, suspect: Suspect, case: Case, net: Difference
    ) -> Charge:
        stretch, change = view.stretches[suspect.stretch], net[suspect.at]
        now, then = (
            Rates.of(each[suspect.stretch], stretch, case, case.raters[:1])
            for each in (view.comparison, past)
        )
        names = [self.codebook.raters[each] for each in case.raters]
        label, diagnosis, others = self.aspects.names[case.aspect], "drifting", "colleagues"
        if case.party == "pair":
            diagnosis, others = "drifting apart", names[1]
        elif self.aspects.has_direction:
            by_aspect = net.value[suspect.on_every_aspect]
            diagnosis = f"turning {self.aspects.diagnosis(by_aspect, case.aspect)}"
        measure = f"change in {label} rate, net of colleagues"
        return Charge(
            case,
            stretch,
            diagnosis,
            f"{names[0]} lately answered {label} on {now}{scope(self.codebook, case, stretch)}, "
            f"{'up' if case.side > 0 else 'down'} from {percent(then.own)} of {then.count:,} "
            f"before; {others} went from {percent(then.theirs)} to {percent(now.theirs)}.",
            f"Ask {listed(names)} what changed (the guidelines, the set-up, the hours), and have "
            "a sample of the ratings since then checked.",
            size(float(change.value), float(change.variance), measure),
        )


def _change_in_gap(view: View, past: Comparison) -> tuple[Difference, Floats]:
    """With it, the gap before the change."""
    now = view.comparison
    total = now.weight + past.weight + TINY
    weight = now.weight * past.weight / total
    spread = (now.spread * past.weight + past.spread * now.weight) / total
    change = view.pooled(now.gap - past.gap, weight, spread)
    members = view.pools.members
    return change, members @ (past.gap * weight) / (members @ weight + TINY)


def _change_in_rate(now: Comparison, past: Comparison) -> tuple[Floats, Floats, Floats]:
    """In each task type, with its weight and spread."""
    ratings = now.ratings + past.ratings + TINY
    rate = (now.own * now.ratings + past.own * past.ratings + 0.5) / (ratings + 1)
    return now.own - past.own, now.ratings * past.ratings / ratings, rate * (1 - rate)
