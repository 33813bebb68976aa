"""Each rater's chance-corrected agreement with colleagues, and the colleagues' with one another."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats
from monitor.rules.panel.comparison import TINY, of_others
from monitor.rules.panel.contrasts import UNIT
from monitor.rules.panel.counts import Counts

_LEAST_DIRECT = 1 / 3  # of a rater's weight: their own items then give the colleagues' agreement
LEAST_KAPPA = 0.15  # colleagues who agree less than this are no yardstick
_MOST_KAPPA = 0.6  # fair agreement is no guessing, even beside colleagues who copy one another
_LEAST_WEIGHT = 10
_LEAST_VARIETY = 0.4  # one who nearly always gives the same label is not guessing

DOUBTFUL = 0.5  # a kappa under this share of the colleagues' may be a guesser's


@dataclass(frozen=True)
class Accord:
    """Agreement on shared items, within task types. Each is [stretch, rater]."""

    weight: Floats
    kappa: Floats
    chance: Floats  # how often unrelated answers at the same rates would differ

    @classmethod
    def of(cls, items: Floats, discord: Floats, chance: Floats, weight: Floats) -> Self:
        return cls(weight, 1 - (discord + TINY) / (chance + TINY), (chance + TINY) / (items + TINY))

    def variance(self, kappa: Floats | float) -> Floats:
        """Of kappa, were this its true value. A weight of one is two comparisons or more."""
        discord = np.clip(self.chance * (1 - kappa), 1 / (self.weight + 2), 0.5)
        variance: Floats = discord * (1 - discord) / (2 * self.weight * self.chance**2 + TINY)
        return variance


@dataclass(frozen=True)
class Accords:
    own: Accord
    usual: Accord
    variety: Floats  # of the rater's answers, as a share of their colleagues'

    def is_under(self, share: float) -> Bools:
        """Whether a rater whose answers vary has less than this share of the usual kappa."""
        has_yardstick = (self.usual.kappa >= LEAST_KAPPA) & (self.own.weight >= _LEAST_WEIGHT)
        has_yardstick &= self.usual.weight >= 1
        is_low = self.own.kappa < share * np.minimum(self.usual.kappa, _MOST_KAPPA)
        return has_yardstick & is_low & (self.variety >= _LEAST_VARIETY)

    @classmethod
    def of(cls, within: Counts, before: Counts, is_two: Bools, trusted: Bools, widest: int) -> Self:
        units = within.weight + TINY
        own, discord = within.shared_hits / units, within.discord / units
        theirs = np.clip(own - within.surplus / units, 0, 1)
        their_discord, their_units = _among_colleagues(within, before, is_two, trusted)
        has_yardstick = (their_units > 0) | is_two[:, None, None, None]
        weight = within.weight * ((within.shared > 2) & has_yardstick) / UNIT
        # Rates taken from the same few items fit them too well, as in a sample variance.
        unbiased = within.shared / np.maximum(within.shared - 1, 1)
        chance = discord + (own + theirs - 2 * own * theirs - discord) * unbiased

        def total(rates: Floats) -> Floats:
            sums: Floats = (rates * weight).sum(axis=(1, 2)) / widest
            return sums

        items, their_chance = weight.sum(axis=(1, 2)), total(2 * theirs * (1 - theirs))
        their_items = items**2 / ((weight**2 * UNIT / (their_units + TINY)).sum(axis=(1, 2)) + TINY)
        return cls(
            Accord.of(items, total(discord), total(chance), items),
            Accord.of(items, total(their_discord), their_chance, their_items),
            total(2 * own * (1 - own)) / (their_chance + TINY),
        )


def _among_colleagues(
    within: Counts, before: Counts, is_two: Bools, trusted: Bools
) -> tuple[Floats, Floats]:
    """How often two colleagues differ, and the weight behind that figure.

    It is taken from the rater's own items where these have three answers. Otherwise it is from the
    colleagues' items, or in a panel of two from the pair's own past.
    """
    direct, own = (each.sum(axis=2, keepdims=True) for each in (within.third_weight, within.weight))
    choices = [is_two[:, None, None, None], direct >= _LEAST_DIRECT * own]
    # Among the colleagues' sums each comparison is there twice.
    discord, units = (
        np.select(choices, [past, third], of_others(theirs, trusted) / 2)
        for past, third, theirs in (
            (before.discord, within.third_discord, within.discord),
            (before.weight, within.third_weight, within.weight),
        )
    )
    return discord / (units + TINY), units
