"""Choosing anchor items from pilot data."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from monitor.calibration.panel import Yardstick
from monitor.ratings import NO_GOLD, Ints, Ratings
from monitor.stats.codes import combined, later_in_group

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


def propose_anchors(ratings: Ratings, count: int) -> tuple[Anchor, ...]:
    """Items that are not yet anchors, spread evenly over task types and labels, shuffled."""
    pilot = (ratings if ratings.anchor is None else ratings[~ratings.anchor]).standing
    yardstick = Yardstick.of(pilot.codebook.scale)
    answer, agreeing = _support(pilot, yardstick)
    size = np.bincount(pilot.item)[pilot.item]
    is_borderline = agreeing < CLEAR * size

    # Best known last. Equals are shuffled, as a log's neighbouring items tend to be alike.
    random = np.random.default_rng(0)
    rows = random.permutation(_representatives(pilot.item, agreeing))
    rows = rows[np.argsort(size[rows], kind="stable")]
    borderline, clear = rows[is_borderline[rows]], rows[~is_borderline[rows]]
    quota = _borderline_quota(count, len(borderline), clear_sizes=size[clear])
    picks = [
        kind[_balanced(pilot.task_type[kind], answer[kind], wanted)]
        for kind, wanted in ((borderline, quota), (clear, count - quota))
    ]
    return tuple(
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


def _support(pilot: Ratings, yardstick: Yardstick) -> tuple[Ints, Ints]:
    """By rating: its item's gold or else its own answer, and how many on the item gave that."""
    answer = yardstick.classes[pilot.label]
    cell = combined(pilot.item, answer)
    alike = np.bincount(cell)[cell]
    if pilot.gold is None:
        return answer, alike
    gold, has_gold = yardstick.classes[pilot.gold], pilot.gold != NO_GOLD
    right = np.bincount(pilot.item, answer == gold)[pilot.item]
    return np.where(has_gold, gold, answer), np.where(has_gold, right, alike)


def _borderline_quota(count: int, borderline: int, clear_sizes: Ints) -> int:
    """About the share that the pilot's shared items have, as far as each kind lasts.

    With more, a healthy panel's agreement on its anchors would look low; with fewer, its gaps
    would look small.
    """
    share = borderline / max(borderline + int(np.count_nonzero(clear_sizes > 1)), 1)
    share = min(max(share, _LEAST_OF_A_KIND), 1 - _LEAST_OF_A_KIND)
    return min(max(round(share * count), count - len(clear_sizes)), borderline)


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
