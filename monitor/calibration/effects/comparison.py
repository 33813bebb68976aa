"""A mean before and after a note, on the same mix of work."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.stats.intervals import Z95, Estimate, ratio

# A stretch can start and end at any rating, so there are more to pick from than fit end to end.
_OVERLAP = 10


@dataclass(frozen=True)
class Period:
    n: int
    mean: float
    variance: float  # of the mean

    @property
    def estimate(self) -> Estimate:
        reach = Z95 * math.sqrt(self.variance)
        return Estimate(self.mean, self.mean - reach, self.mean + reach)


@dataclass(frozen=True)
class Comparison:
    before: Period
    after: Period

    def reach(self, stretches: float = 0) -> float:
        """Half the width of a 95% interval for the change.

        People write notes after bad stretches, and a stretch picked for being bad is followed by
        a better one whatever is done. So the interval also gets the usual luck of the worst of
        the `stretches` that could have been picked, if that makes it wider. The luck of the worst
        varies less than that of a single stretch.
        """
        plain = Z95 * math.sqrt(self.before.variance + self.after.variance)
        if not stretches:
            return plain
        luck = NormalDist().inv_cdf(1 - 0.5 / (max(stretches, 1) * _OVERLAP))
        spread = math.sqrt(self.before.variance / luck**2 + self.after.variance)
        return max(plain, luck * math.sqrt(self.before.variance) + Z95 * spread)


def compare(value: Floats, stratum: Ints, is_after: Bools, cluster: Ints) -> Comparison | None:
    """Both means under one set of stratum weights; None if no stratum is in both periods.

    NaN values are left out. Values of one cluster may depend on each other.
    """
    known = ~np.isnan(value)
    periods = known & ~is_after, known & is_after
    strata = int(stratum.max(initial=0)) + 1
    before, after = sizes = [np.bincount(stratum[rows], minlength=strata) for rows in periods]
    weight = before * after / np.maximum(before + after, 1)
    if not weight.any():
        return None
    return Comparison(
        *(
            _period(value[rows], ratio(weight / weight.sum(), size)[stratum[rows]], cluster[rows])
            for rows, size in zip(periods, sizes, strict=True)
        )
    )


def _period(value: Floats, weight: Floats, cluster: Ints) -> Period:
    n, mean = int(np.count_nonzero(weight)), float(weight @ value)
    pull = weight * (value - mean)
    by_cluster = np.bincount(cluster, pull)
    # One unseen answer at the far end keeps a run of like answers from looking certain.
    return Period(n, mean, float(max(pull @ pull, by_cluster @ by_cluster)) + 1 / n**2)
