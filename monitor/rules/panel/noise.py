"""A rater's answers are unrelated to their colleagues', who do agree with one another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from monitor.config.rules import PatternRule
from monitor.ratings import Bools, Floats
from monitor.rules.panel.cases import Case
from monitor.rules.panel.comparison import TINY
from monitor.rules.panel.counts import UNIT, Counts
from monitor.rules.panel.examples import Answers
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
    """Sums over shared items, within task types. Each is [stretch, rater]."""

    weight: Floats
    discord: Floats  # from 0 to 1 for each comparison
    chance: Floats  # the discord of unrelated answers at the same rates

    @property
    def kappa(self) -> Floats:
        return 1 - (self.discord + TINY) / (self.chance + TINY)

    def variance(self, kappa: Floats) -> Floats:
        """Of kappa, were this its true value. A weight of one is two comparisons or more."""
        chance = (self.chance + TINY) / (self.weight + TINY)
        discord = np.clip(chance * (1 - kappa), 1 / (self.weight + 2), 0.5)
        return discord * (1 - discord) / (2 * self.weight * chance**2 + TINY)


class Noise(PanelRule[PatternRule]):
    def judge(self, stretches: Stretches) -> Charge | Acquittal | None:
        stretches = replace(stretches, is_paired=np.ones(len(stretches), dtype=bool))
        own, is_varied = self._accord(stretches.within)
        usual = self._yardstick(stretches, own)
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
        return answers.other_label >= 0

    def _accord(self, counts: Counts) -> tuple[Accord, Bools]:
        """With it, whether each rater's answers vary about as much as their colleagues'."""
        weight = counts.weight / UNIT
        own = counts.shared_hits / (counts.weight + TINY)
        theirs = np.clip(own - counts.surplus / (counts.weight + TINY), 0, 1)
        discord = counts.discord / UNIT
        # Rates taken from the same few items fit them too well, as a sample variance does.
        items = np.maximum(counts.shared, 1)
        fitted = (own + theirs - 2 * own * theirs) * weight
        is_enough = items > 2
        chance = discord + (fitted - discord) * items / np.maximum(items - 1, 1)

        def total(cells: Floats) -> Floats:
            sums: Floats = (cells * is_enough).sum(axis=(1, 2))
            return sums

        variety, their_variety = (total(each * (1 - each) * weight) for each in (own, theirs))
        widest = self.aspects.widest
        accord = Accord(total(weight), total(discord) / widest, total(chance) / widest)
        return accord, variety >= _LEAST_VARIETY * their_variety

    def _yardstick(self, stretches: Stretches, own: Accord) -> Accord:
        """The colleagues among themselves; or, for a panel of two, the pair's own past."""
        counted_in = ~self.cases.blamed
        sums = [each * counted_in for each in (own.weight, own.discord, own.chance)]
        theirs = [each.sum(axis=1, keepdims=True) - each for each in sums]
        # A rater's comparisons are in their colleagues' sums too, and are taken out again.
        part = np.minimum(1, theirs[0] / (2 * sums[0] + TINY))
        others = [np.maximum(a - part * b, 0) / 2 for a, b in zip(theirs, sums, strict=True)]
        if (is_two := stretches.crowd[:, None] == 2).any():
            past, _ = self._accord(stretches.before)
            pairs = zip((past.weight, past.discord, past.chance), others, strict=True)
            others = [np.where(is_two, *each) for each in pairs]
        is_enough = others[0] >= _LEAST_WEIGHT
        return Accord(*(each * is_enough for each in others))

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
