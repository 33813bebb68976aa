"""A rater's answers are unrelated to their colleagues', who do agree with one another."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from monitor.config.rules import PatternRule
from monitor.ratings import Bools
from monitor.rules.panel.accord import DOUBTFUL, LEAST_KAPPA, Accords
from monitor.rules.panel.cases import Case, Party
from monitor.rules.panel.examples import NO_LABEL, Sample
from monitor.rules.panel.fold import PanelDetector
from monitor.rules.panel.phrases import size
from monitor.rules.panel.rulings import Acquittal, Charge, Ruling, acquittals, recovery_z
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.suspects import Suspect, hurdles, suspects
from monitor.wording import coefficient, counted

# A rater's kappa with colleagues, as a share of the colleagues' among themselves.
_HEALTHY = 0.85
_RECOVERED = 0.75
_UNRELATED = 0.35

_CONTRARY = -0.15  # a kappa under this is no mere difference of taste


class Noise(PanelDetector[PatternRule]):
    stride = 2

    def rulings(self, stretches: Stretches) -> Iterator[Ruling]:
        stretches = replace(stretches, is_paired=np.ones(len(stretches), dtype=bool))
        accords = self.accords(stretches)
        for case in self.cases.open:
            yield from _recovery(stretches, accords, case)

        own, usual = accords.own, accords.usual
        is_testable = self.cases.testable(stretches) & ~self.cases.members("pair")
        variance = own.variance(DOUBTFUL * usual.kappa) + _HEALTHY**2 * usual.variance(usual.kappa)
        evidence = (_HEALTHY * usual.kappa - np.maximum(own.kappa, 0)) ** 2 / (2 * variance)
        evidence *= accords.is_under(_UNRELATED)
        # Two raters have no colleagues to go by, but agreement below chance needs no yardstick.
        contrary = np.minimum(own.kappa - _CONTRARY, 0) ** 2 / (2 * own.variance(0))
        evidence = np.maximum(evidence, contrary * (stretches.crowd[:, None] == 2)) * is_testable
        needed = hurdles(stretches, self.budget, stretches.crowd)
        for suspect in islice(suspects(stretches, evidence[:, None, None, :], needed), 1):
            yield self._charge(stretches[suspect.stretch], accords, suspect)

    def shows(self, case: Case, sample: Sample) -> Bools:
        return np.not_equal(sample.other_label, NO_LABEL)

    def cleared(self) -> Bools:
        """All but those who look like guessers over their whole record, short of proof."""
        whole = self.history.totals
        is_two = np.count_nonzero(whole.ratings.sum(axis=(1, 2)), axis=1) == 2
        accords = Accords.of(whole, whole, is_two, ~self.cases.blamed, self.aspects.widest)
        is_doubtful = accords.is_under(DOUBTFUL) | (accords.own.kappa < 2 * _CONTRARY)
        cleared: Bools = ~is_doubtful[0] | self.cases.has_recovered
        return cleared

    def _charge(self, stretch: Stretches, accords: Accords, suspect: Suspect) -> Charge:
        at, own = (suspect.stretch, suspect.unit), accords.own
        shared = stretch.within.shared[0, :, suspect.unit]
        kappa, usual = (round(float(each.kappa[at]), 6) for each in (own, accords.usual))
        party: Party = "pair" if stretch.crowd == 2 else "rater"
        everyone = np.flatnonzero(stretch.ratings.any(axis=0)).tolist()
        raters = everyone if party == "pair" else [suspect.unit]
        who = " and ".join(sorted(self.codebook.raters[each] for each in raters))
        figures = f"kappa {coefficient(kappa)} on {counted(int(shared.sum()), 'shared item')}"
        diagnosis = "noisy"
        step = f"Check that the items load and the task is clear for {who}"
        if party == "rater":
            summary = (
                f"{who}'s answers have little to do with their colleagues': {figures}, against "
                f"{coefficient(usual)} among the colleagues."
            )
        elif kappa < _CONTRARY:
            diagnosis, usual = "contradicting", 0
            summary = f"{who} agree less often than by chance: {figures}."
            step = f"Check whether one of {who} has the labels the wrong way round"
        else:
            summary = (
                f"{who} have lately agreed little more than by chance: {figures}, down from "
                f"{coefficient(usual)}."
            )
        return Charge(
            Case(who, party, raters, suspect.look, 0, np.flatnonzero(shared).tolist(), -1, usual),
            stretch,
            diagnosis,
            summary,
            f"{step}, and have the ratings since this began redone.",
            size(kappa, float(own.variance(own.kappa)[at]), "kappa with colleagues"),
        )


def _recovery(stretches: Stretches, accords: Accords, case: Case) -> Iterator[Acquittal]:
    at = np.s_[:, case.raters[0]]
    kappa, error = accords.own.kappa[at], np.sqrt(accords.own.variance(0)[at])
    usual = case.baseline if case.party == "pair" else accords.usual.kappa[at]
    level = np.maximum(usual, LEAST_KAPPA)
    at_least = kappa - recovery_z(case, stretches) * error
    is_over = (kappa >= _RECOVERED * level) & (at_least >= _UNRELATED * level)
    return acquittals(case, stretches, is_over)
