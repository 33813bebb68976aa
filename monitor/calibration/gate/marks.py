"""The figures that calibration judges: gap and accuracy with 90% intervals, and kappa."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from monitor.calibration.panel import (
    Yardstick,
    leanings,
    mean_of_peers,
    middle,
    peers_answer,
    share_alike,
)
from monitor.ratings import NO_GOLD, Bools, Floats, Ints, Ratings, Scale
from monitor.stats.agreement_pairs import pair_agreement
from monitor.stats.by_item import by_item
from monitor.stats.intervals import Estimate, Estimates, ratio, wilson

_OUT_OF_STEP = 0.10  # agreeing this much less than the middle rater loses a rater their vote


def differences(judged: Ratings, yardstick: Yardstick) -> Floats:
    """Each answer's score less that of gold, or else of the middle rater; NaN with neither."""
    if yardstick.scores is None:
        return np.full(len(judged), np.nan)
    score = yardstick.scores[judged.label]
    # Two raters have no middle: each is measured against the other.
    leaning = leanings(judged.rater, judged.item, score, len(judged.codebook.raters), at_least=3)
    reference = mean_of_peers(judged.item, score - leaning[judged.rater])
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
    reach = _one_sided_z(among) * np.sqrt(ratio(spread, n * np.maximum(n - 1, 1)))
    return n, Estimates.rounded(*np.clip([gap, gap - reach, gap + reach], -1, 1))


def right_answers(judged: Ratings, yardstick: Yardstick) -> Ints:
    """The class of gold, or else of the colleagues' answer; -1 where they tie or are absent."""
    answer = yardstick.classes[judged.label]
    votes = _in_step(judged, answer)[judged.rater]
    if yardstick.slack:
        mean = mean_of_peers(judged.item, answer.astype(float), votes)
        right = np.nan_to_num(mean.round(), nan=-1).astype(np.int64)
    else:
        right = peers_answer(judged.item, answer, votes)
    if judged.gold is not None:
        right = np.where(judged.gold == NO_GOLD, right, yardstick.classes[judged.gold])
    return right


def measure_accuracies(
    judged: Ratings, right: Ints, yardstick: Yardstick
) -> tuple[Ints, Estimates]:
    """By rater: their share of right answers."""
    is_right = np.abs(yardstick.classes[judged.label] - right) <= yardstick.slack
    n, hits = _by_rater(judged, np.where(right < 0, np.nan, is_right))
    return n, wilson(hits, n, _one_sided_z())


def measure_kappas(
    judged: Ratings, right: Ints, yardstick: Yardstick
) -> dict[int, Estimate | None]:
    """By rater: Cohen's kappa with the right answers, weighted if near misses count as right."""
    known = np.flatnonzero(right >= 0)
    scale = Scale(yardstick.class_names, ordinal=yardstick.slack > 0)
    both = Ratings(
        replace(judged.codebook, raters=("given", "right"), scale=scale),
        rater=np.repeat([0, 1], len(known)),
        item=np.tile(known, 2),
        task_type=np.tile(judged.task_type[known], 2),
        label=np.concatenate([yardstick.classes[judged.label[known]], right[known]]),
        superseded=np.zeros(2 * len(known), dtype=bool),
    )
    raters = len(judged.codebook.raters)
    pairs = pair_agreement(by_item(both, np.tile(judged.rater[known], 2), raters))
    kappas = pairs.weighted_kappa if scale.ordinal else pairs.kappa
    return {rater: kappas.at(index) for index, rater in enumerate(pairs.group.tolist())}


def _one_sided_z(among: int = 1) -> float:
    return NormalDist().inv_cdf(1 - 0.05 / among)


def _in_step(judged: Ratings, answer: Ints) -> Bools:
    """By rater: whether they agree with the others well enough to help set the panel's answer."""
    n, alike = _by_rater(judged, share_alike(judged.item, answer))
    if not n.any():
        return n > 0
    agreement = ratio(alike, n).round(9)
    return agreement >= middle(agreement, n) - _OUT_OF_STEP


def _by_rater(judged: Ratings, value: Floats) -> tuple[Ints, Floats]:
    """The number and the sum of each rater's values that are not NaN."""
    known, raters = ~np.isnan(value), len(judged.codebook.raters)
    rater = judged.rater[known]
    return np.bincount(rater, minlength=raters), np.bincount(rater, value[known], raters) + 0.0
