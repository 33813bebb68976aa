"""One rater's gap shows in their colleagues' scores too, reversed. This decides whose it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from monitor.ratings import Codebook, Floats
from monitor.rules.panel.cases import Case, Cases, Party, is_weighty
from monitor.rules.panel.difference import Difference
from monitor.rules.panel.pools import WIDER_POOLS
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.suspects import Suspect, suspects
from monitor.rules.panel.view import View

_ONLY_COLLEAGUE = 0.9  # of the colleagues' ratings
_TIE = 0.9  # the ratio of two raters' evidence
_CLEAR_LEAD = 2.5  # in nats: this rater is the odd one out, at odds of 12 to 1 against the next
_SHARED_RATIO = 0.55  # on shared items it takes a wider lead
_ALONE_RATIO = 0.05  # and wider still for the two fastest in a queue, who have only each other
_LASTING_TIE = 15  # in nats: with this much against both, waiting will not part them
_AFFECTED = 0.3  # task types with this share of the gap that fired belong in the alert too


@dataclass(frozen=True)
class Attribution:
    """`estimate` and `evidence` are [stretch, aspect, pool, rater]."""

    view: View
    cases: Cases
    estimate: Difference
    evidence: Floats
    own_past_decides: bool = False  # the evidence itself shows which of two raters moved

    def culprits(self, needed: Floats, codebook: Codebook) -> Iterator[tuple[Suspect, Case]]:
        """Suspects who can be named, alone or as a pair, the earliest first."""
        view = self.view
        evidence = self.evidence * view.testable[:, None, None, :]
        for suspect in suspects(view.stretches, evidence, needed):
            if raters := self._answerable(suspect):
                subject = " and ".join(sorted(codebook.raters[each] for each in raters))
                party: Party = "rater" if len(raters) == 1 else "pair"
                suspect = widened(view, suspect, self.estimate)
                yield suspect, open_case(view, suspect, self.estimate, subject, party, raters)

    def _answerable(self, suspect: Suspect) -> list[int]:
        rater, estimate = suspect.unit, self.estimate[suspect.test]
        evidence, stretch = self.evidence[suspect.test], self.view.stretches[suspect.stretch]
        can_tie = stretch.crowd == 2 or not self.own_past_decides
        is_colleague = ~self.cases.blamed & (np.arange(len(evidence)) != rater)
        work = self.view.pools.members[suspect.test] @ stretch.ratings * is_colleague
        if can_tie and work.max() >= _ONLY_COLLEAGUE * work.sum():
            return self._tie(suspect, int(work.argmax()))

        is_opposed = is_colleague & (estimate.value * estimate.value[rater] < 0)
        rival = int((estimate.value**2 * estimate.weight * is_opposed).round(6).argmax())
        own, theirs = evidence[rater], evidence[rival] * is_opposed[rival]
        is_mirrored = np.isclose(own, theirs, rtol=1e-3)  # they work only with each other
        if not is_weighty(estimate.weight, [rater]) and not is_mirrored:
            return [rater]
        has_third = _has_third(stretch, rater, rival)
        if self.own_past_decides and not has_third:  # a new batch moves their own rates too
            return []
        is_strict = stretch.is_paired or self.cases.members("pair")[rater]
        ratio = _ALONE_RATIO if not has_third else _SHARED_RATIO if is_strict else 1
        if own - theirs >= _CLEAR_LEAD and theirs <= ratio * own:
            return [rater]
        panel = estimate.value[~self.cases.blamed & (3 * estimate.weight >= estimate.weight[rater])]
        if has_third and len(panel) > 2:  # outliers drag the mean, but not the median
            mine, rivals = np.abs(estimate.value[[rater, rival]] - np.median(panel))
            if max(mine, rivals) > 3 * min(mine, rivals):
                return [rater] if mine > rivals and own > theirs else []
        is_tie = min(own, theirs) >= min(_TIE * max(own, theirs), _LASTING_TIE)
        is_close = _SHARED_RATIO * theirs <= own
        return self._tie(suspect, rival) if can_tie and is_tie and is_close else []

    def _tie(self, suspect: Suspect, rival: int) -> list[int]:
        """Two raters are apart. If all the rest are blamed, the one nearer to them is spared."""
        if self.cases.members("pair")[[suspect.unit, rival]].any():
            return []
        blamed = [case for case in self.cases.open if case.party != "pair"]
        their_side = sum(case.side for case in blamed if case.aspect == suspect.aspect)
        left = self.view.stretches.crowd[suspect.stretch] - np.count_nonzero(self.cases.blamed)
        if their_side and left == 2:
            return [suspect.unit] if their_side * self.estimate.value[suspect.at] < 0 else []
        return [suspect.unit, rival]


def _has_third(stretch: Stretches, rater: int, rival: int) -> bool:
    """Whether anyone else can have got halfway through the items that these two shared."""
    done = stretch.ratings.sum(axis=0)
    halfway = done[[rater, rival]].min() - stretch.within.shared[..., rater].sum() / 2
    return not stretch.is_paired or int(np.count_nonzero(done >= max(halfway, 1))) > 2


def widened(view: View, suspect: Suspect, estimate: Difference) -> Suspect:
    """The pool that crosses its hurdle first is often only part of what is affected."""
    members = view.pools.members[suspect.stretch, suspect.aspect]
    for pool in WIDER_POOLS:
        wider = replace(suspect, pool=pool)
        narrow, wide = estimate[suspect.at], estimate[wider.at]
        weight = wide.weight - narrow.weight
        if (members[pool] >= members[suspect.pool]).all() and weight > 1:
            rest = (wide.value * wide.weight - narrow.value * narrow.weight) / weight
            suspect = wider if rest / narrow.value >= _AFFECTED else suspect
    return suspect


def open_case(
    view: View,
    suspect: Suspect,
    estimate: Difference,
    subject: str,
    party: Party,
    raters: list[int],
) -> Case:
    compared = view.comparison.ratings[suspect.stretch, 0][:, raters].any(axis=1)
    types = np.flatnonzero(view.pools.members[suspect.test] * compared).tolist()
    side = int(np.sign(estimate.value[suspect.at]))
    return Case(subject, party, raters, suspect.look, suspect.aspect, types, side)
