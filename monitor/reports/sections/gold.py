"""How often each rater gives the known right answer."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import NO_GOLD, Ratings
from monitor.reports.team import Rater, Team
from monitor.stats.intervals import Estimate, wilson


@dataclass(frozen=True)
class Accuracy:
    rater: Rater
    gold_items: int
    share: Estimate | None


def gold_accuracy(ratings: Ratings, team: Team) -> list[Accuracy]:
    """Where labels mean present or not, an answer on the right side of that is right."""
    if ratings.gold is None:
        return []
    scale, raters = ratings.codebook.scale, len(ratings.codebook.raters)
    meaning = np.array(scale.present or range(len(scale.labels)))
    is_known = ratings.gold != NO_GOLD
    is_right = is_known & (meaning[ratings.label] == meaning[ratings.gold])
    known, right = (
        np.bincount(ratings.rater[each], minlength=raters) for each in (is_known, is_right)
    )
    shares = wilson(right, known)
    return [
        Accuracy(rater, int(known[rater.code]), shares.at(rater.code))
        for rater in team.listed
        if known[rater.code]
    ]
