"""Scoring a guess at the labels, and fitting one without looking at the item being guessed."""

import math
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.stats.intervals import Estimate, wilson

FOLDS = 10


@dataclass(frozen=True)
class Accuracy:
    """Balanced accuracy is the mean recall of the classes that occur. It needs two of them."""

    n: int
    balanced_accuracy: Estimate | None
    chance: float | None  # the balanced accuracy of any guess made blind
    accuracy: float | None
    recall: tuple[float | None, ...]  # by class


def score_guesses(truth: Ints, right: Floats | Bools, classes: int) -> Accuracy:
    counts, hits = np.bincount(truth, minlength=classes), np.bincount(truth, right, classes)
    return score_counts(counts, hits)


def score_counts(counts: Ints, hits: Floats | Ints) -> Accuracy:
    """The interval joins the classes' Wilson intervals, as Newcombe (1998) does for two."""
    seen = counts > 0
    n, kinds, recalls = int(counts.sum()), int(seen.sum()), wilson(hits, counts)
    balanced = None
    if kinds > 1:
        value = float(recalls.value[seen].mean())
        below, above = (
            float(np.linalg.norm((edge - recalls.value)[seen])) / kinds
            for edge in (recalls.low, recalls.high)
        )
        balanced = Estimate(value, value - below, value + above)
    return Accuracy(
        n=n,
        balanced_accuracy=balanced,
        chance=1 / kinds if balanced else None,
        accuracy=float(hits.sum() / n) if n else None,
        recall=tuple(None if math.isnan(each) else each for each in recalls.value.tolist()),
    )


def best_class_by_group(group: Ints, truth: Ints, groups: int) -> Ints:
    """The guess for each group that maximises balanced accuracy on these items."""
    cell_group, cell_class, count, _ = _cells(group, truth)
    return _best_classes(cell_group, cell_class, count, groups, np.bincount(truth, minlength=1))


def right_out_of_sample(group: Ints, truth: Ints, groups: int) -> Floats:
    """Whether each item's class is guessed from its group, by a mapping learnt on other folds.

    Items of one group and class are interchangeable, so their count is dealt to the folds and
    each gets the share that was right. The order of the items cannot matter.
    """
    cell_group, cell_class, count, cell = _cells(group, truth)
    hits, usual = np.zeros(len(count)), np.bincount(truth, minlength=1)
    for held_out in np.random.default_rng(0).multinomial(count, [1 / FOLDS] * FOLDS).T:
        guess = _best_classes(cell_group, cell_class, count - held_out, groups, usual)
        hits += held_out * (guess[cell_group] == cell_class)
    return np.asarray((hits / count)[cell])


def deal_folds(key: Ints) -> Ints:
    """A fold for each entry, the same for equal keys, whatever order the entries are in."""
    keys, place = np.unique(key, return_inverse=True)
    return np.asarray((np.random.default_rng(0).permutation(len(keys)) % FOLDS)[place])


def above_fitted_threshold(score: Floats, truth: Ints, group: Ints, fold: Ints) -> Bools:
    """Whether each score is above its group's best threshold on the other folds.

    `truth` is 1, 0, or -1 where unknown. A group without both classes on the other folds takes
    the threshold of all groups together.
    """
    above = np.zeros(len(score), dtype=bool)
    by_score = np.argsort(score, kind="stable")
    by_group = by_score[np.argsort(group[by_score], kind="stable")]
    members = np.split(by_group, np.flatnonzero(np.diff(group[by_group])) + 1)
    for held_out in range(FOLDS):
        teaches = (fold != held_out) & (truth >= 0)
        others = by_score[teaches[by_score]]
        overall = _best_threshold(score[others], truth[others] == 1, otherwise=np.inf)
        for items in members:
            own, others = items[fold[items] == held_out], items[teaches[items]]
            above[own] = score[own] > _best_threshold(score[others], truth[others] == 1, overall)
    return above


def spearman(a: Floats, b: Floats) -> float | None:
    """On the pairs without a NaN. Undefined with fewer than three, or with a constant side."""
    known = ~np.isnan(a) & ~np.isnan(b)
    if known.sum() < 3 or not (np.ptp(a[known]) and np.ptp(b[known])):
        return None
    return float(np.corrcoef(_ranks(a[known]), _ranks(b[known]))[0, 1])


def _cells(group: Ints, truth: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    classes = int(truth.max(initial=0)) + 1
    cells, cell, count = np.unique(
        group.astype(np.int64) * classes + truth, return_inverse=True, return_counts=True
    )
    return cells // classes, cells % classes, count, cell


def _best_classes(
    cell_group: Ints, cell_class: Ints, count: Ints, groups: int, usual: Ints
) -> Ints:
    """The class with the largest share of its items in the group; failing that, the most usual.

    That fallback is the same in every fold. Refitted, it would score under chance on even classes.
    """
    size = np.bincount(cell_class, count, minlength=1)
    share = count / np.maximum(size[cell_class], 1)
    order = np.lexsort((-usual[cell_class], -share, cell_group))
    order = order[count[order] > 0]
    seen, first = np.unique(cell_group[order], return_index=True)
    guess = np.full(groups, usual.argmax())
    guess[seen] = cell_class[order[first]]
    return guess


def _best_threshold(score: Floats, truth: Bools, otherwise: float) -> float:
    """Midway between the two neighbouring scores, given in ascending order, that split best."""
    steps = np.flatnonzero(score[1:] > score[:-1])
    if truth.all() or not truth.any() or not len(steps):
        return otherwise
    youden = (~truth).cumsum() / (~truth).sum() - truth.cumsum() / truth.sum()
    best = steps[youden[steps].argmax()]
    return float(score[best] / 2 + score[best + 1] / 2)


def _ranks(values: Floats) -> Floats:
    """Ties share a rank. scipy.stats would do it, but its import would slow every report."""
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((ties.cumsum() - ties / 2)[place])
