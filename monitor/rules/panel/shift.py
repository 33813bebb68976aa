"""What gap and drift share: finding a difference in rates, and deciding whose it is."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from monitor.config.rules import ShiftRule
from monitor.ratings import Bools, Floats
from monitor.rules.panel.cases import Case, Party
from monitor.rules.panel.comparison import Comparison, Estimate, Pools, compare
from monitor.rules.panel.examples import NO_LABEL, Answers
from monitor.rules.panel.fold import Acquittal, Charge, PanelRule
from monitor.rules.panel.history import Stretches
from monitor.rules.panel.runs import own_inflation
from monitor.rules.panel.suspects import Suspect, hurdles, suspects

_RECOVERY_MARGIN = 0.06  # a recovered rater is shown to be within the tolerance and this much more
_RECOVERY_Z = 3.3

_WEIGHTY = 0.08  # a rater with this share of the comparisons moves their colleagues' scores
_ONLY_COLLEAGUE = 0.9  # of the colleagues' ratings
_TIE = 0.9  # the ratio of two raters' evidence
_CLEAR_LEAD = 2.5  # in nats: this rater is the odd one out, at odds of 12 to 1 against the next


@dataclass(frozen=True)
class View:
    """Stretches, with each rater set against their colleagues."""

    stretches: Stretches
    comparison: Comparison
    pools: Pools
    inflation: Floats  # of variances, by runs of one label
    trusted: Bools  # [stretch, rater]


@dataclass(frozen=True)
class Scores:
    """Each is [stretch, aspect, pool, rater]."""

    estimate: Estimate
    evidence: Floats


class ShiftDetector(PanelRule[ShiftRule]):
    @abstractmethod
    def charges(self, view: View) -> Iterator[Charge]:
        """The earliest charge against each kind of party."""

    def needs_a_third(self, crowd: int) -> bool:
        """Whether it takes a third rater to say which of two is the odd one."""
        return True

    def judge(self, stretches: Stretches) -> Charge | Acquittal | None:
        view = self.view(stretches)
        acquittals = [each for case in self.cases.open for each in self._recovery(view, case)]
        turns = [*acquittals, *self.charges(view)]
        return min(turns, key=lambda turn: turn.look, default=None)

    def view(self, stretches: Stretches) -> View:
        trusted = self.cases.trusted(stretches)
        comparison = compare(
            stretches.within,
            stretches.before,
            stretches.is_paired,
            trusted,
            self.cases.always_trusted,
        )
        pools = Pools.of(stretches.whole, self.codebook.groups)
        inflation = np.maximum(stretches.inflation[:, None], own_inflation(stretches.within))
        return View(stretches, comparison, pools, inflation[:, None, None, :], trusted)

    def shows(self, case: Case, answers: Answers) -> Bools:
        is_on_side = self.aspects.holds[case.aspect] == (case.side > 0)
        is_unshared = answers.other_label == NO_LABEL
        dissents = is_on_side[answers.label] & (is_unshared | ~is_on_side[answers.other_label])
        return dissents & np.isin(answers.task_type, case.task_types)

    def hurdles(self, view: View, budget: float, rivals: np.ndarray) -> Floats:
        shares = view.pools.shares / len(self.aspects)
        admitted = self.cases.admits(view.stretches)
        return hurdles(view.stretches, budget * shares, rivals, admitted)

    def culprits(
        self, view: View, scores: Scores, budget: float
    ) -> Iterator[tuple[Suspect, Case, bool]]:
        """Suspects who can be named, each with their case and whether they dragged the others."""
        evidence = scores.evidence * view.trusted[:, None, None, :]
        for suspect in suspects(
            view.stretches, evidence, self.hurdles(view, budget, view.stretches.crowd)
        ):
            if raters := self._attribute(view, scores, suspect):
                weights = scores.estimate.weight[suspect.test]
                has_dragged = len(raters) == 1 and weights[raters[0]] >= _WEIGHTY * weights.sum()
                party: Party = "rater" if len(raters) == 1 else "pair"
                subject = " and ".join(sorted(self.codebook.raters[each] for each in raters))
                side = int(np.sign(scores.estimate.value[suspect.at]))
                yield suspect, self.case(view, suspect, subject, party, raters, side), has_dragged

    def case(
        self, view: View, suspect: Suspect, subject: str, party: Party, raters: list[int], side: int
    ) -> Case:
        compared = view.comparison.ratings[suspect.stretch, 0][:, raters].sum(axis=1) > 0
        types = np.flatnonzero(view.pools.members[suspect.test] * compared).tolist()
        return Case(subject, party, raters, suspect.look, suspect.aspect, types, side)

    def _attribute(self, view: View, scores: Scores, suspect: Suspect) -> list[int]:
        """A rater's gap shows in their colleagues' scores too, reversed. Whose is it?"""
        rater, estimate = suspect.unit, scores.estimate[suspect.test]
        evidence, side = scores.evidence[suspect.test], np.sign(estimate.value[rater])
        crowd = int(view.stretches.crowd[suspect.stretch])
        is_colleague = ~self.cases.blamed & (np.arange(len(evidence)) != rater)
        work = view.pools.members[suspect.test] @ view.stretches.whole.ratings[suspect.stretch, 0]
        work = work * is_colleague
        if work.max() >= _ONLY_COLLEAGUE * work.sum() and self.needs_a_third(crowd):
            return self._tie(rater, int(work.argmax()), side, suspect.aspect, crowd)

        opposed = (evidence * (is_colleague & (estimate.value * side < 0))).round(6)
        rival = int(opposed.argmax())
        own, theirs = evidence[rater], opposed[rival]
        is_weighty = estimate.weight[rater] >= _WEIGHTY * estimate.weight.sum()
        if not is_weighty and not np.isclose(own, theirs, rtol=1e-3):
            return [rater]
        if min(own, theirs) >= _TIE * max(own, theirs) and self.needs_a_third(crowd):
            return self._tie(rater, rival, side, suspect.aspect, crowd)
        lead = own / 2 if self.cases.members("pair")[rater] else _CLEAR_LEAD
        return [rater] if own - theirs >= lead else []

    def _tie(self, rater: int, rival: int, side: int, aspect: int, crowd: int) -> list[int]:
        """Two raters are apart, and only one who was blamed before can say which is odd."""
        sides = [c.side for c in self.cases.open if c.party != "pair" and c.aspect == aspect]
        if self.cases.members("pair")[[rater, rival]].any():
            return []
        if sum(sides) and crowd - np.count_nonzero(self.cases.blamed) == 2:
            return [rater] if sum(sides) * side < 0 else []
        return [rater, rival]

    def _recovery(self, view: View, case: Case) -> Iterator[Acquittal]:
        """Since the alert, the gap has been small, on enough ratings to rule out a large one."""
        since = np.flatnonzero(view.stretches.start >= case.look)
        cells = np.ix_(since, [case.aspect], case.task_types, case.raters)
        comparison = view.comparison
        gap, weight, spread = (
            np.broadcast_to(each, comparison.gap.shape)[cells][:, 0]
            for each in (comparison.gap, comparison.weight, comparison.spread)
        )
        axes = (1,) if case.party == "pair" else (1, 2)  # either of a pair may clear it
        total = weight.sum(axis=axes) + 1e-9
        value = (gap * weight).sum(axis=axes) / total
        error = np.sqrt((spread * weight).sum(axis=axes) + 0.25) / total
        error = (error.T * np.sqrt(view.inflation[since, 0, 0][:, case.raters].max(axis=1))).T
        sides = np.array([case.side, -case.side]) if case.party == "pair" else case.side
        left = value * sides - case.baseline
        tolerance = self.rule.tolerance
        is_over = (left <= tolerance / 2) & (
            left + _RECOVERY_Z * error <= tolerance + _RECOVERY_MARGIN
        )
        for stretch in since[np.nonzero(is_over)[0][:1]]:
            yield Acquittal(case, int(view.stretches.end[stretch]))
