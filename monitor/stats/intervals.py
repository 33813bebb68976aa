"""Estimates with 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from monitor.ratings import Bools, Floats, Ints
from monitor.wording import coefficient

Z95 = NormalDist().inv_cdf(0.975)

# The order of a sum moves its last bits, and no figure may depend on the order of the log.
_DIGITS = 10


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimates:
    """Many estimates, as arrays. An undefined one is NaN in all three."""

    value: Floats
    low: Floats
    high: Floats

    @classmethod
    def rounded(cls, value: Floats, low: Floats, high: Floats) -> "Estimates":
        return cls(*(np.round(each, _DIGITS) + 0.0 for each in (value, low, high)))

    @classmethod
    def joined(cls, pieces: Sequence["Estimates"]) -> "Estimates":
        stacked = [np.stack([each.value, each.low, each.high]) for each in pieces]
        return cls(*np.concatenate([np.zeros((3, 0)), *stacked], axis=1))

    def __getitem__(self, chosen: Ints | Bools | slice) -> "Estimates":
        return Estimates(self.value[chosen], self.low[chosen], self.high[chosen])

    def at(self, index: int) -> Estimate | None:
        if math.isnan(value := float(self.value[index])):
            return None
        return Estimate(value, float(self.low[index]), float(self.high[index]))


def with_interval(found: Estimate | None) -> str:
    """A coefficient as '0.21 (-0.09 to 0.49)', and an undefined one as '-'."""
    if found is None:
        return "-"
    return f"{coefficient(found.value)} ({coefficient(found.low)} to {coefficient(found.high)})"


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """A quotient that is NaN wherever the denominator is zero."""
    quotient: Floats = np.divide(numerator, np.where(np.equal(denominator, 0), np.nan, denominator))
    return quotient


def wilson(hits: ArrayLike, n: ArrayLike, z: float = Z95) -> Estimates:
    """Proportions with Wilson's (1927) score interval. Undefined where n is zero."""
    share, pull = ratio(hits, n), ratio(z * z, n)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimates(share, np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1))


def student_95(n: ArrayLike) -> Floats:
    """Student's t quantile for a mean of n values, by Fisher's expansion. Within 1% from n = 4.

    scipy.stats has it exactly, but its import would slow every check.
    """
    freedom = np.maximum(np.subtract(n, 1.0), 1)
    first = (Z95**3 + Z95) / 4
    second = (5 * Z95**5 + 16 * Z95**3 + 3 * Z95) / 96
    third = (3 * Z95**7 + 19 * Z95**5 + 17 * Z95**3 - 15 * Z95) / 384
    quantile: Floats = Z95 + (first + (second + third / freedom) / freedom) / freedom
    return quantile


def chance_corrected(
    value: Floats, variance: Floats, items: ArrayLike, chance: Floats
) -> Estimates:
    """Intervals for coefficients of the form 1 - observed / expected disagreement.

    `variance` is the sum of the items' squared influences, and `chance` the probability that two
    random answers differ. That variance knows only the kinds of item that were seen: it is zero
    at perfect agreement, and nearly so until raters first agree on a rare label. So, in the
    manner of Agresti and Coull (1998), each side also gets the influence of two unseen items:
    disputed ones below, and unanimous ones on a rare label above.
    """
    n = np.asarray(items, dtype=float)
    variance = variance * n / np.maximum(n - 1, 1)
    disputed = ratio(np.maximum(1 - (1 - value) * (1 - chance), chance), chance * (n + 2))
    unanimous = ratio((1 - value) * np.maximum(2 - 2 * chance, chance), chance * (n + 2))
    low = value - student_95(n) * np.sqrt(variance + 2 * disputed**2)
    high = value + student_95(n) * np.sqrt(variance + 2 * unanimous**2)
    low, high = np.where(n < 2, -1, low), np.where(n < 2, 1, high)
    undefined = np.where(np.isnan(value), np.nan, 0)
    low, high = np.minimum(np.maximum(low, -1), value), np.minimum(high, 1) + undefined
    return Estimates.rounded(value, low, high)
