"""A rater's answers set beside their colleagues'. Arrays have an entry per rating.

`is_peer` marks the ratings that may serve as a reference. Left out, it is all of them.
"""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Floats, Ints, Scale
from monitor.stats.codes import combined, later_in_group, places_by_name
from monitor.stats.gold import slack
from monitor.stats.intervals import ratio

_SWEEPS = 12  # with two ratings an item, each one about halves the error
_RATINGS_TO_SET_THE_MIDDLE = 10


@dataclass(frozen=True)
class Yardstick:
    """How a scale's answers are compared. Arrays are by label."""

    classes: Ints  # labels of one class count as the same answer
    class_names: tuple[str, ...]
    scores: Floats | None = None  # from 0 to 1; None where labels have no direction
    measure: str = ""  # what the mean score is called
    slack: int = 0  # how many classes away an answer may be and still be right

    @classmethod
    def of(cls, scale: Scale) -> "Yardstick":
        classes, names = scale.classes, scale.class_names
        if scale.present is not None:
            return cls(classes, names, classes.astype(float), "present rate")
        if scale.ordinal:
            steps = max(len(names) - 1, 1)
            return cls(classes, names, classes / steps, "place on the scale", slack(scale))
        names = tuple(sorted(scale.labels))
        by_name = places_by_name(scale.labels)
        if len(names) == 2:
            return cls(by_name, names, by_name.astype(float), f"share of {names[1]!r}")
        return cls(by_name, names)


def sum_of_others(stratum: Ints, value: Floats | Bools) -> Floats:
    """The sum over the other ratings of each rating's stratum."""
    others: Floats = np.bincount(stratum, value)[stratum] - value.astype(float)
    return others


def mean_of_peers(stratum: Ints, value: Floats, is_peer: Bools | None = None) -> Floats:
    """The mean over the other ratings by peers in the stratum; NaN where there are none."""
    is_peer = _everyone(stratum) if is_peer is None else is_peer
    return ratio(
        sum_of_others(stratum, np.where(is_peer, value, 0)), sum_of_others(stratum, is_peer)
    )


def share_alike(item: Ints, answer: Ints, is_peer: Bools | None = None) -> Floats:
    """The share of peers on the item who gave the same answer; NaN where there are none."""
    is_peer = _everyone(item) if is_peer is None else is_peer
    return ratio(sum_of_others(combined(item, answer), is_peer), sum_of_others(item, is_peer))


def peers_answer(item: Ints, answer: Ints, is_peer: Bools) -> Ints:
    """The commonest answer of the other peers on the item; -1 if they tie or there are none."""
    cell = combined(item, answer)
    votes = np.bincount(cell, is_peer)
    example = np.zeros(len(votes), dtype=np.int64)
    example[cell] = np.arange(len(cell))
    # Only an item's three leading answers matter, with or without one's own vote.
    rows = example[np.argsort(votes, kind="stable")]
    place = later_in_group(item[rows])
    rows, place = rows[place < 3], place[place < 3]
    label, count = np.zeros((2, 3, int(item.max(initial=0)) + 1), dtype=np.int32)
    label[place, item[rows]], count[place, item[rows]] = answer[rows], votes[cell[rows]]
    first, second = (count[n, item] - (is_peer & (answer == label[n, item])) for n in (0, 1))
    leads = [first > np.maximum(second, count[2, item]), second > np.maximum(first, count[2, item])]
    commonest: Ints = np.select(leads, [label[0, item], label[1, item]], -1)
    return commonest


def leanings(rater: Ints, stratum: Ints, value: Floats, raters: int, at_least: int) -> Floats:
    """By rater: how far their values lie above the middle rater's, on like strata.

    Taking these out of a panel's values keeps one outlier, or a change in who is at work, from
    moving the reference. With fewer raters than `at_least`, all are zero.
    """
    size = np.bincount(stratum)[stratum]
    shared = size > 1
    rater, stratum, value, size = rater[shared], stratum[shared], value[shared], size[shared]
    n = np.bincount(rater, minlength=raters)
    leaning = np.zeros(raters)
    if np.count_nonzero(n) < at_least:
        return leaning
    for _ in range(_SWEEPS):
        level = np.bincount(stratum, value - leaning[rater])[stratum] / size
        leaning = np.bincount(rater, value - level, raters) / np.maximum(n, 1)
    return np.where(n > 0, leaning - middle(leaning, n), 0)


def middle(by_rater: Floats, n: Ints) -> float:
    """The median rater's figure, leaving out those who have barely begun."""
    return float(np.median(by_rater[n >= min(_RATINGS_TO_SET_THE_MIDDLE, n.max())]))


def _everyone(ratings: Ints) -> Bools:
    return np.ones(len(ratings), dtype=bool)
