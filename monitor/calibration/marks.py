"""The two figures that calibration judges, with 90% intervals: gap and accuracy."""

from statistics import NormalDist

import numpy as np

from monitor.calibration.panel import (
    Yardstick,
    lead_of_answer,
    leanings,
    mean_of_peers,
    middle,
    share_alike,
)
from monitor.ratings import NO_GOLD, Bools, Floats, Ints, Ratings
from monitor.stats.intervals import Estimates, ratio, wilson

_OUT_OF_STEP = 0.10  # agreeing this much less than the middle rater loses a rater their vote


def differences(judged: Ratings, yardstick: Yardstick) -> Floats:
    """Each answer's score less that of gold, or else of the middle rater; NaN with neither."""
    if yardstick.scores is None:
        return np.full(len(judged), np.nan)
    score = yardstick.scores[judged.label]
    # Two raters have no middle: each is measured against the other.
    leaning = leanings(judged.rater, judged.item, score, len(judged.codebook.raters), at_least=3)
    everyone = np.ones(len(judged), dtype=bool)
    reference = mean_of_peers(judged.item, score - leaning[judged.rater], everyone)
    if judged.gold is not None:
        reference = np.where(judged.gold == NO_GOLD, reference, yardstick.scores[judged.gold])
    difference: Floats = score - reference
    return difference


def measure_gaps(judged: Ratings, difference: Floats, among: int = 1) -> tuple[Ints, Estimates]:
    """By rater: their mean difference. The interval is widened if it is one `among` several."""
    n, total = _by_rater(judged, difference)
    gap = ratio(total, n)
    # One unseen disagreement keeps a run of matching answers from looking certain.
    spread = _by_rater(judged, (difference - gap[judged.rater]) ** 2)[1] + 1
    reach = _z(among) * np.sqrt(ratio(spread, n * np.maximum(n - 1, 1)))
    return n, Estimates.rounded(*np.clip([gap, gap - reach, gap + reach], -1, 1))


def measure_accuracies(judged: Ratings, yardstick: Yardstick) -> tuple[Ints, Estimates]:
    """By rater: their share of right answers. An item on which colleagues tie is left out."""
    answer = yardstick.classes[judged.label]
    votes = _in_step(judged, answer)[judged.rater]
    if yardstick.slack:
        distance = np.abs(answer - mean_of_peers(judged.item, answer.astype(float), votes))
        right = np.where(np.isnan(distance), np.nan, distance <= yardstick.slack + 0.5)
    else:
        lead = lead_of_answer(judged.item, answer, votes)
        right = np.where(lead == 0, np.nan, lead > 0)
    if judged.gold is not None:
        matches_gold = np.abs(answer - yardstick.classes[judged.gold]) <= yardstick.slack
        right = np.where(judged.gold == NO_GOLD, right, matches_gold)
    n, hits = _by_rater(judged, right)
    return n, wilson(hits, n, _z())


def _z(among: int = 1) -> float:
    return NormalDist().inv_cdf(1 - 0.05 / among)


def _in_step(judged: Ratings, answer: Ints) -> Bools:
    """By rater: whether they agree with the others well enough to help set the panel's answer."""
    n, alike = _by_rater(judged, share_alike(judged.item, answer, np.ones(len(judged), dtype=bool)))
    if not n.any():
        return n > 0
    agreement = ratio(alike, n).round(9)
    return agreement >= middle(agreement, n) - _OUT_OF_STEP


def _by_rater(judged: Ratings, value: Floats) -> tuple[Ints, Floats]:
    """The number and the sum of each rater's values that are not NaN."""
    known, raters = ~np.isnan(value), len(judged.codebook.raters)
    rater = judged.rater[known]
    return np.bincount(rater, minlength=raters), np.bincount(rater, value[known], raters) + 0.0
