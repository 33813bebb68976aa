"""Answers that can be checked: against gold, and against the rater's own earlier answer."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import NO_GOLD, Bools, Ints, Ratings
from monitor.reports.team import Rater, Team
from monitor.stats.gold import right_answers
from monitor.stats.intervals import Estimate, wilson


@dataclass(frozen=True)
class Matches:
    rater: Rater
    checked: int
    share: Estimate | None


def gold_accuracy(ratings: Ratings, team: Team) -> list[Matches]:
    if ratings.gold is None:
        return []
    known = ratings.gold != NO_GOLD
    is_right = right_answers(ratings.codebook.scale)[ratings.label[known], ratings.gold[known]]
    return _by_rater(ratings.rater[known], is_right, team)


def self_agreement(log: Ratings, team: Team) -> list[Matches]:
    """Each answer against the rater's previous one on that item."""
    rows = np.flatnonzero(np.isin(log.item, log.item[log.superseded]))
    rows = rows[np.lexsort((log.item[rows], log.rater[rows]))]
    # In this order, a superseded answer is followed by the one that replaced it.
    first = np.flatnonzero(log.superseded[rows[:-1]])
    earlier, later = rows[first], rows[first + 1]
    return _by_rater(log.rater[earlier], log.label[earlier] == log.label[later], team)


def _by_rater(rater: Ints, is_match: Bools, team: Team) -> list[Matches]:
    raters = len(team.tally.codebook.raters)
    checked = np.bincount(rater, minlength=raters)
    shares = wilson(np.bincount(rater[is_match], minlength=raters), checked)
    return [
        Matches(each, int(checked[each.code]), shares.at(each.code))
        for each in team.listed
        if checked[each.code]
    ]
