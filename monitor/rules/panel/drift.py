"""A rater has moved away from their own past, and their colleagues have not moved with them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from monitor.ratings import Floats
from monitor.rules.panel.comparison import TINY, Comparison, Estimate, compare
from monitor.rules.panel.fold import Charge
from monitor.rules.panel.phrases import Rates, scope, size
from monitor.rules.panel.shift import Scores, ShiftDetector, View
from monitor.wording import percent


class Drift(ShiftDetector):
    pace = 2

    def charges(self, view: View) -> Iterator[Charge]:
        stretches, always = view.stretches, self.cases.always_trusted
        trusted = np.broadcast_to(always, view.trusted.shape)
        nothing = stretches.before - stretches.before
        past = compare(stretches.before, nothing, stretches.is_paired, trusted, always)
        scores, earlier_gap = self._scores(view, past)
        for suspect, case, has_dragged in islice(self.culprits(view, scores, self.budget), 1):
            stretch, rater = stretches[suspect.stretch], case.raters[:1]
            now, then = (
                Rates.of(each[suspect.stretch], case, rater, bool(stretch.is_paired))
                for each in (view.comparison, past)
            )
            names = [self.codebook.raters[each] for each in case.raters]
            label, change = self.aspects.names[case.aspect], scores.estimate[suspect.at]
            is_pair = case.party == "pair"
            yield Charge(
                replace(case, baseline=round(max(earlier_gap[suspect.at] * case.side, 0), 6)),
                stretches.began(suspect.stretch),
                has_dragged,
                "drifting apart" if is_pair else self._diagnosis(case.side),
                f"{names[0]} lately answered {label} on {now}"
                f"{scope(self.codebook, case, stretch.whole.ratings[0])}, "
                f"{'up' if case.side > 0 else 'down'} from {then}, while "
                f"{names[1] if is_pair and stretch.crowd == 2 else 'colleagues'} went from "
                f"{percent(then.theirs)} to {percent(now.theirs)}.",
                f"Ask {' and '.join(names)} what changed at the onset (the guidelines, the set-up, "
                "the hours), and have a sample of the ratings since then checked.",
                size(
                    float(change.value),
                    float(change.variance),
                    f"change in {label} rate, net of colleagues",
                ),
            )

    def needs_a_third(self, crowd: int) -> bool:
        return crowd == 2  # otherwise the rater's own past says who moved

    def _diagnosis(self, side: int) -> str:
        return (
            f"turning {self.aspects.diagnosis(side)}" if self.aspects.has_direction else "drifting"
        )

    def _scores(self, view: View, past: Comparison) -> tuple[Scores, Floats]:
        """Both the rater's own rate and their gap must have changed.

        The first alone could be a new batch of items, and the second alone a colleague's doing.
        A move toward the colleagues is what coaching hopes for, and is no alert.
        """
        now, members = view.comparison, view.pools.members
        total = now.weight + past.weight + TINY
        weight = now.weight * past.weight / total
        spread = (now.spread * past.weight + past.spread * now.weight) / total
        net = Estimate.pooled(members, now.gap - past.gap, weight, spread)
        earlier_gap = members @ (past.gap * weight) / net.weight
        net = net.inflated(view.inflation)

        ratings = now.ratings + past.ratings + TINY
        rate = (now.own * now.ratings + past.own * past.ratings + 0.5) / (ratings + 1)
        own_weight = now.ratings * past.ratings / ratings
        own = Estimate.pooled(members, now.own - past.own, own_weight, rate * (1 - rate))
        own = own.inflated(view.inflation)
        evidence = np.minimum(net.beyond(self.rule.tolerance), own.beyond(self.rule.tolerance))
        is_away = (own.value * net.value > 0) & (net.value * (net.value + 2 * earlier_gap) > 0)
        return Scores(net, evidence * is_away), earlier_gap
