"""Choosing anchor items from pilot data, and tracking who has done the declared ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from monitor.calibration.checks import MIN_ITEMS
from monitor.calibration.panel import Yardstick, combined, share_alike
from monitor.ratings import NO_GOLD, Ints, Ratings
from monitor.stats.intervals import Z95
from monitor.stats.rates import later_in_group

POWER = 0.8
CLEAR = 0.8  # the share of an item's ratings that must agree
_LEAST_OF_A_KIND = 0.15  # of the anchors are clear, and as many borderline, if the pilot has them


@dataclass(frozen=True)
class Anchor:
    item: int
    task_type: str
    label: str  # gold, or else the pilot's commonest answer
    kind: Literal["clear", "borderline", "rated once"]
    agreeing: int
    ratings: int


def anchors_needed(ratings: Ratings, gaps: Sequence[float]) -> dict[float, int]:
    """By gap: how many anchors show a rater that far from the panel, 80% of the time, at 5%.

    Raters are taken to disagree as often as in the pilot, or, if they shared nothing, by chance.
    """
    pilot = ratings.standing
    answer = Yardstick.of(pilot.codebook.scale).classes[pilot.label]
    alike = share_alike(pilot.item, answer, np.ones(len(pilot), dtype=bool))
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


def propose_anchors(ratings: Ratings, count: int) -> tuple[Anchor, ...]:
    """Items that are not yet anchors, spread evenly over task types and labels, shuffled.

    About as many are borderline as in the pilot. With more, a healthy panel's agreement on its
    anchors would look low; with fewer, its gaps would look small.
    """
    pilot = (
        ratings.standing
        if ratings.anchor is None
        else ratings[~(ratings.anchor | ratings.superseded)]
    )
    yardstick = Yardstick.of(pilot.codebook.scale)
    answer = yardstick.classes[pilot.label]
    cell = combined(pilot.item, answer)
    size = np.bincount(pilot.item)[pilot.item]
    agreeing = np.bincount(cell)[cell]
    if pilot.gold is not None:
        gold = yardstick.classes[pilot.gold]
        has_gold = pilot.gold != NO_GOLD
        agreeing = np.where(has_gold, np.bincount(pilot.item, answer == gold)[pilot.item], agreeing)
        answer = np.where(has_gold, gold, answer)

    # Best known last. Equals are shuffled, as a log's neighbouring items tend to be alike.
    random = np.random.default_rng(0)
    rows = random.permutation(_representatives(pilot.item, agreeing))
    rows = rows[np.argsort(size[rows], kind="stable")]
    is_borderline = agreeing < CLEAR * size
    borderline, clear = rows[is_borderline[rows]], rows[~is_borderline[rows]]
    share = len(borderline) / max(len(borderline) + np.count_nonzero(size[clear] > 1), 1)
    share = min(max(share, _LEAST_OF_A_KIND), 1 - _LEAST_OF_A_KIND)
    hard = min(max(round(share * count), count - len(clear)), len(borderline))
    picks = [
        kind[_balanced(pilot.task_type[kind], answer[kind], wanted)]
        for kind, wanted in ((borderline, hard), (clear, count - hard))
    ]
    anchors = (
        Anchor(
            item=int(pilot.item[row]),
            task_type=pilot.codebook.task_types[pilot.task_type[row]],
            label=yardstick.class_names[answer[row]],
            kind="borderline" if is_borderline[row] else "clear" if size[row] > 1 else "rated once",
            agreeing=int(agreeing[row]),
            ratings=int(size[row]),
        )
        for row in random.permutation(np.concatenate(picks))
    )
    return tuple(anchors)


def anchors_done(ratings: Ratings) -> tuple[int, dict[str, int]]:
    """How many declared anchors anyone has rated, and how many each rater has, by name."""
    names = ratings.codebook.raters
    done = ratings[:0] if ratings.anchor is None else ratings[ratings.anchor].standing
    counts = np.bincount(done.rater, minlength=len(names)).tolist()
    return len(np.unique(done.item)), dict(sorted(zip(names, counts, strict=True)))


def _representatives(item: Ints, agreeing: Ints) -> Ints:
    """For each item, the first row that gave its commonest answer, in the log's order."""
    most = np.zeros(int(item.max(initial=0)) + 1, dtype=agreeing.dtype)
    np.maximum.at(most, item, agreeing)
    rows = np.flatnonzero(agreeing == most[item])
    first = np.full(len(most), len(item))
    np.minimum.at(first, item[rows], rows)
    return np.sort(first[first < len(item)])


def _balanced(task_type: Ints, answer: Ints, count: int) -> list[int]:
    """Pick one at a time, from the stratum whose task type and answer are least represented.

    Within a stratum the last entry goes first.
    """
    stratum = combined(task_type, answer)
    turn = later_in_group(stratum)
    queued = np.flatnonzero(turn < count)
    queued = queued[np.lexsort((turn[queued], stratum[queued]))]
    sizes = np.bincount(stratum[queued])
    heads = sizes.cumsum() - sizes
    facets = [
        np.unique(each[queued[heads]], return_inverse=True)[1] for each in (task_type, answer)
    ]
    taken = np.zeros(len(sizes), dtype=np.int64)
    picks = []
    for _ in range(min(count, len(queued))):
        crowding = sum(np.bincount(each, taken)[each] * (each.max() + 1) for each in facets) + taken
        choice = np.argmin(np.where(taken < sizes, crowding, np.inf))
        picks.append(int(queued[heads[choice] + taken[choice]]))
        taken[choice] += 1
    return picks
