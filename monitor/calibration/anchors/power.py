"""How many anchors it takes to show a gap."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from monitor.calibration.gate.checks import MIN_ITEMS
from monitor.calibration.panel import Yardstick, share_alike
from monitor.ratings import Ratings
from monitor.stats.intervals import Z95

POWER = 0.8


def anchors_needed(ratings: Ratings, gaps: Sequence[float]) -> dict[float, int]:
    """By gap: how many anchors show a rater that far from the panel, 80% of the time, at 5%.

    Raters are taken to disagree as often as in the pilot, or, if they shared nothing, by chance.
    """
    pilot = ratings.standing
    answer = Yardstick.of(pilot.codebook.scale).classes[pilot.label]
    alike = share_alike(pilot.item, answer)
    alike = alike[~np.isnan(alike)]
    usual = min(1 - alike.mean(), 0.5) if len(alike) >= MIN_ITEMS else 0.5
    colleagues = max(len(pilot.codebook.raters) - 1, 1)
    z = Z95 + NormalDist().inv_cdf(POWER)

    def needed(gap: float) -> int:
        # A moved threshold and the usual noise fall on the same borderline items, so they add up
        # to less than their sum. Averaging over colleagues removes part of their share.
        variance = math.hypot(usual, gap) - gap**2 - usual / 2 * (1 - 1 / colleagues)
        return max(math.ceil(z**2 * variance / gap**2), MIN_ITEMS)

    return {gap: needed(gap) for gap in gaps}
