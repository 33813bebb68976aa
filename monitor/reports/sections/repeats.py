"""Self-agreement: whether a rater gives the same answer when an item comes round again."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Ratings
from monitor.reports.team import Rater, Team
from monitor.stats.intervals import Estimate, wilson


@dataclass(frozen=True)
class SelfAgreement:
    rater: Rater
    repeats: int
    same: int
    share: Estimate | None


def self_agreement(log: Ratings, team: Team) -> list[SelfAgreement]:
    """Each answer against the rater's previous one on that item."""
    rows = np.flatnonzero(np.isin(log.item, log.item[log.superseded]))
    rows = rows[np.lexsort((log.item[rows], log.rater[rows]))]
    # In this order, a superseded answer is followed by the one that replaced it.
    first = np.flatnonzero(log.superseded[rows[:-1]])
    earlier, later = rows[first], rows[first + 1]
    raters = len(log.codebook.raters)
    repeats = np.bincount(log.rater[earlier], minlength=raters)
    same = np.bincount(log.rater[earlier[log.label[earlier] == log.label[later]]], minlength=raters)
    shares = wilson(same, repeats)
    return [
        SelfAgreement(rater, int(repeats[rater.code]), int(same[rater.code]), shares.at(rater.code))
        for rater in team.listed
        if repeats[rater.code]
    ]
