"""A rater's answers are unrelated to their colleagues', who do agree with one another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from monitor.config.rules import PatternRule
from monitor.ratings import Bools, Floats
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import TINY, of_others
from monitor.rules.panel.contrasts import UNIT
from monitor.rules.panel.examples import NO_LABEL, Answers
from monitor.rules.panel.fold import Acquittal, Charge, PanelRule
from monitor.rules.panel.history import Stretches
from monitor.rules.panel.phrases import size
from monitor.rules.panel.suspects import Suspect, hurdles, suspects
from monitor.wording import coefficient, counted

_HEALTHY = 0.85  # a healthy rater's kappa is at least this share of their colleagues'
_UNRELATED = 0.35  # and a guesser's is under this share
_RECOVERED = 0.7
_RECOVERY_Z = 3.3
_LEAST_KAPPA = 0.15  # colleagues who agree less than this are no yardstick
_LEAST_WEIGHT = 10
_LEAST_VARIETY = 0.4  # of colleagues': one who nearly always gives one label is not guessing
_WEIGHTY = 0.08


@dataclass(frozen=True)
class Accord:
    """Agreement on shared items, within task types. Each is [stretch, rater]."""

    weight: Floats
    kappa: Floats
    chance: Floats  # how often unrelated answers at the same rates would differ

    @classmethod
    def of(cls, items: Floats, discord: Floats, chance: Floats, weight: Floats) -> Self:
        return cls(weight, 1 - (discord + TINY) / (chance + TINY), (chance + TINY) / (items + TINY))

    def variance(self, kappa: Floats) -> Floats:
        """Of kappa, were this its true value. A weight of one is two comparisons or more."""
        discord = np.clip(self.chance * (1 - kappa), 1 / (self.weight + 2), 0.5)
        return discord * (1 - discord) / (2 * self.weight * self.chance**2 + TINY)


class Noise(PanelRule[PatternRule]):
    pace = 2

    def judge(self, stretches: Stretches) -> Charge | Acquittal | None:
        stretches = replace(stretches, is_paired=np.ones(len(stretches), dtype=bool))
        own, usual, is_varied = self._accords(stretches)
        healthy = _HEALTHY * usual.kappa
        variance = own.variance(healthy * 0.7) + _HEALTHY**2 * usual.variance(usual.kappa)
        is_unrelated = (own.kappa < _UNRELATED * usual.kappa) & (usual.kappa >= _LEAST_KAPPA)
        is_testable = is_varied & (own.weight >= _LEAST_WEIGHT) & self.cases.trusted(stretches)
        is_testable &= ~self.cases.members("pair")
        evidence = (healthy - own.kappa) ** 2 / (2 * variance) * (is_unrelated & is_testable)

        needed = hurdles(stretches, 2 * self.budget, stretches.crowd, self.cases.admits(stretches))
        found = islice(suspects(stretches, evidence[:, None, None, :], needed), 1)
        turns = [
            *(
                each
                for case in self.cases.open
                for each in self._recovery(stretches, own, usual, case)
            ),
            *(self._charge(stretches, own, usual, suspect) for suspect in found),
        ]
        return min(turns, key=lambda turn: turn.look, default=None)

    def shows(self, case: Case, answers: Answers) -> Bools:
        return answers.other_label != NO_LABEL

    def _accords(self, stretches: Stretches) -> tuple[Accord, Accord, Bools]:
        """Each rater's with colleagues; the colleagues' among themselves, on like items; and
        whether the rater's answers vary about as much as theirs."""
        counts = stretches.within
        units = counts.weight + TINY
        own, discord = counts.shared_hits / units, counts.discord / units
        theirs = np.clip(own - counts.surplus / units, 0, 1)
        their_discord, their_units = self._usual_discord(stretches)
        is_usable = (counts.shared > 2) & (their_units > 0)
        weight = counts.weight * is_usable / UNIT
        # Rates taken from the same few items fit them too well, as in a sample variance.
        unbiased = counts.shared / np.maximum(counts.shared - 1, 1)
        chance = discord + (own + theirs - 2 * own * theirs - discord) * unbiased
        their_chance = 2 * theirs * (1 - theirs)

        def total(rates: Floats) -> Floats:
            sums: Floats = (rates * weight).sum(axis=(1, 2)) / self.aspects.widest
            return sums

        items = weight.sum(axis=(1, 2))
        their_items = items**2 / ((weight**2 * UNIT / (their_units + TINY)).sum(axis=(1, 2)) + TINY)
        return (
            Accord.of(items, total(discord), total(chance), items),
            Accord.of(items, total(their_discord), total(their_chance), their_items),
            total(2 * own * (1 - own)) >= _LEAST_VARIETY * total(their_chance),
        )

    def _usual_discord(self, stretches: Stretches) -> tuple[Floats, Floats]:
        """How often two colleagues differ, and the weight behind that figure.

        It is taken from the rater's own items where they have three answers. Otherwise it is from
        the colleagues' items, or in a panel of two from the pair's own past.
        """
        counts, trusted = stretches.within, ~self.cases.blamed
        is_direct = 3 * counts.third_weight.sum(axis=2, keepdims=True) >= counts.weight.sum(
            axis=2, keepdims=True
        )
        discord = np.where(is_direct, counts.third_discord, of_others(counts.discord, trusted))
        units = np.where(is_direct, counts.third_weight, of_others(counts.weight, trusted) / 2)
        discord = discord / np.where(is_direct, 1, 2)
        if (is_two := stretches.crowd[:, None, None, None] == 2).any():
            discord = np.where(is_two, stretches.before.discord, discord)
            units = np.where(is_two, stretches.before.weight, units)
        return discord / (units + TINY), units

    def _recovery(
        self, stretches: Stretches, own: Accord, usual: Accord, case: Case
    ) -> Iterator[Acquittal]:
        rater = case.raters[0]
        kappa, error = own.kappa[:, rater], np.sqrt(own.variance(own.kappa * 0)[:, rater])
        has_yardstick = (usual.weight[:, rater] > 0) & (case.party == "rater")
        level = np.maximum(
            np.where(has_yardstick, usual.kappa[:, rater], case.baseline), _LEAST_KAPPA
        )
        is_over = (kappa >= _RECOVERED * level) & (
            kappa - _RECOVERY_Z * error >= _UNRELATED * level
        )
        for look in stretches.end[is_over & (stretches.start >= case.look)][:1]:
            yield Acquittal(case, int(look))

    def _charge(self, stretches: Stretches, own: Accord, usual: Accord, suspect: Suspect) -> Charge:
        at, stretch = (suspect.stretch, suspect.unit), stretches[suspect.stretch]
        shared = stretch.within.shared[0, :, suspect.unit]
        kappa, usual_kappa = (round(float(each.kappa[at]), 6) for each in (own, usual))
        is_pair = stretch.crowd == 2
        seen = np.flatnonzero(stretch.whole.ratings.any(axis=(0, 1))).tolist()
        raters = seen if is_pair else [suspect.unit]
        who = " and ".join(sorted(self.codebook.raters[each] for each in raters))
        types = np.flatnonzero(shared).tolist()
        party = "pair" if is_pair else "rater"
        case = Case(who, party, raters, suspect.look, 0, types, -1, usual_kappa)
        items = counted(int(shared.sum()), "shared item")
        return Charge(
            case,
            stretches.began(suspect.stretch),
            bool(own.weight[at] >= _WEIGHTY * own.weight[suspect.stretch].sum()),
            "noisy",
            f"{who} lately agreed little better than chance on {items} "
            f"(kappa {coefficient(kappa)}), down from {coefficient(usual_kappa)}."
            if is_pair
            else f"{who} agreed with colleagues little better than chance on {items} "
            f"(kappa {coefficient(kappa)}), while they reach {coefficient(usual_kappa)} "
            "among themselves.",
            f"Check that the items load and the task is clear for {who}, and have the ratings "
            "since the onset redone.",
            size(kappa, float(own.variance(own.kappa)[at]), "kappa with colleagues"),
        )
