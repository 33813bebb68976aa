"""How often each rater gives each answer: in all, lately, and over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Ints, Ratings
from monitor.stats.codes import find_runs, later_in_group, sort_by
from monitor.stats.intervals import Estimates, wilson

_BLOCK_ROWS = 1 << 18


@dataclass(frozen=True)
class RollingRate:
    """One rater's present rate over their latest ratings, at points through the log."""

    rows: Ints  # each point's row in the ratings, for its time or its place in the log
    n: Ints  # how many ratings the window holds there
    rate: Estimates


def count_answers(ratings: Ratings) -> Ints:
    """Standing ratings by [rater, task type, label]."""
    codebook = ratings.codebook
    shape = (len(codebook.raters), len(codebook.task_types), len(codebook.scale.labels))
    counts = np.zeros(shape, dtype=np.int64)
    for first in range(0, len(ratings), _BLOCK_ROWS):
        block = ratings[first : first + _BLOCK_ROWS]
        cell = _rater_and_type(block) * shape[2] + block.label
        np.add.at(counts.reshape(-1), cell.compress(~block.superseded), 1)
    return counts


def latest_by_task_type(ratings: Ratings, sizes: Ints) -> Ints:
    """The rows of the last `sizes[rater, task type]` standing ratings of each kind, in order."""
    wanted = sizes.flatten()
    found = [np.zeros(0, dtype=np.int64)]
    for first in reversed(range(0, len(ratings), _BLOCK_ROWS)):
        block = ratings[first : first + _BLOCK_ROWS]
        cell = _rater_and_type(block)
        rows = np.flatnonzero((wanted > 0)[cell] & ~block.superseded)
        rows = rows[later_in_group(cell[rows]) < wanted[cell[rows]]]
        np.subtract.at(wanted, cell[rows], 1)
        found.append(rows + first)
        if not wanted.any():
            break
    return np.concatenate(found[::-1])


def rolling_rates(
    ratings: Ratings, window: int, task_types: Sequence[int] | None = None, points: int = 200
) -> dict[int, RollingRate]:
    """A series for each rater, by code, on the given task types. Empty without a present set."""
    if ratings.present is None:
        return {}
    in_scope = ~ratings.superseded
    if task_types is not None:
        in_scope &= np.isin(ratings.task_type, task_types)
    rows = np.flatnonzero(in_scope)
    order, raters = sort_by(ratings.rater[rows])
    firsts, _ = find_runs(raters)
    series = {}
    for own in np.split(rows[order], firsts)[1:]:
        rated = np.unique(np.linspace(len(own), 1, points).round().astype(np.int64))
        n = np.minimum(rated, min(window, len(own)))
        hits = np.concatenate([[0], ratings.present[own].cumsum()])
        rate = wilson(hits[rated] - hits[rated - n], n)
        series[int(ratings.rater[own[0]])] = RollingRate(own[rated - 1], n, rate)
    return series


def _rater_and_type(ratings: Ratings) -> Ints:
    return ratings.rater.astype(np.int64) * len(ratings.codebook.task_types) + ratings.task_type
