"""One period against the one before, within task types, so that a new mix is not a change."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from monitor.ratings import Floats, Ints
from monitor.reports.measures import Measure
from monitor.reports.period import Period
from monitor.reports.team import Rater, Team
from monitor.reports.week import Week
from monitor.stats.intervals import Z95, Estimate, Estimates, ratio
from monitor.stats.rates import count_answers
from monitor.wording import counted

MIN_RATINGS = 10  # on each side, for a rater to count towards a shift of the team
TEAM_SHIFT = 0.05
MOST_OF_THE_TEAM = 0.7
_SURE = 3  # standard errors, since the question is asked again every week


@dataclass(frozen=True)
class Change:
    rater: Rater
    measure: Measure
    ratings_before: int
    ratings_after: int
    before: float
    after: float
    difference: Estimate | None


@dataclass(frozen=True)
class TeamShift:
    measure: Measure
    difference: float
    moved: int
    compared: int

    def in_words(self, question: str | None, week: Week | None) -> str:
        return (
            f"{f'On {question}, ' if question else ''}{self.moved:,} of {self.compared:,} raters "
            f"answered {self.measure.name} {'more' if self.difference > 0 else 'less'} often "
            f"{'than the week before' if week else 'in the later half of their work'}, "
            f"by {counted(round(abs(self.difference) * 100), 'point')} in all."
        )


def stratified_difference(before: Ints, after: Ints, measure: Measure, z: float = Z95) -> Estimates:
    """By row of counts [row, stratum, label]: the change in rate, NaN with no stratum in common.

    Strata have Mantel-Haenszel weights, and the variances of Agresti and Caffo (2000).
    """
    n_before, n_after = before.sum(axis=2), after.sum(axis=2)
    weight = n_before * n_after / np.maximum(n_before + n_after, 1)
    weight = ratio(weight, weight.sum(axis=1, keepdims=True))
    (rate_before, noise_before), (rate_after, noise_after) = (
        _rate_and_variance(counts @ measure.labels, counts.sum(axis=2))
        for counts in (before, after)
    )
    value = (weight * (rate_after - rate_before)).sum(axis=1)
    reach = z * np.sqrt((weight**2 * (noise_before + noise_after)).sum(axis=1))
    return Estimates(value, (value - reach).clip(-1, 1), (value + reach).clip(-1, 1))


def rater_changes(period: Period, team: Team) -> list[Change]:
    """Of several labels, the one that moved most, with an interval widened for that choice."""
    before, after = count_answers(period.earlier), count_answers(period.later)
    z = NormalDist().inv_cdf(1 - 0.025 / len(team.measures))
    differences = [stratified_difference(before, after, each, z) for each in team.measures]
    furthest = np.nan_to_num(np.abs([each.value for each in differences])).argmax(axis=0)
    changes = []
    for rater in team.listed:
        counts = np.array([before[rater.code], after[rater.code]]).sum(axis=1)
        if counts.any():
            chosen = furthest[rater.code]
            measure, difference = team.measures[chosen], differences[chosen].at(rater.code)
            (n_before, n_after), (was, now) = counts.sum(axis=1), measure.rates(counts).value
            changes.append(Change(rater, measure, n_before, n_after, was, now, difference))
    return sorted(changes, key=lambda change: change.difference is None)


def team_shift(period: Period, team: Team) -> TeamShift | None:
    """Most raters at work moved the same way, which no comparison between them can show."""
    before, after = count_answers(period.earlier), count_answers(period.later)
    compared = np.minimum(before.sum(axis=(1, 2)), after.sum(axis=(1, 2))) >= MIN_RATINGS
    if compared.sum() < 2 or after[compared].sum() < MOST_OF_THE_TEAM * after.sum():
        return None
    before, after = before[compared], after[compared]
    as_one_row = (1, -1, before.shape[2])
    # Ratings of one item may be worth no more than a single rating.
    z = _SURE * sqrt(len(period.later) / np.count_nonzero(np.bincount(period.later.item)))
    for measure in team.measures:
        together = stratified_difference(
            before.reshape(as_one_row), after.reshape(as_one_row), measure, z
        ).at(0)
        if together and together.low * together.high > 0:
            each = stratified_difference(before, after, measure).value
            moved = int((each * np.sign(together.value) >= TEAM_SHIFT).sum())
            if moved >= MOST_OF_THE_TEAM * len(each):
                return TeamShift(measure, together.value, moved, len(each))
    return None


def _rate_and_variance(hits: Ints, n: Ints) -> tuple[Floats, Floats]:
    smoothed = (hits + 1) / (n + 2)
    return hits / np.maximum(n, 1), smoothed * (1 - smoothed) / (n + 2)
