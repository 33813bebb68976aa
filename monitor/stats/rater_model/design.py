"""Who answered what, reduced to the distinct patterns of answers that items received."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from monitor.ratings import Floats, Ints, Ratings
from monitor.stats.codes import compact
from monitor.stats.rater_model.levels import Levels, find_levels
from monitor.stats.rater_model.teams import find_teams

_BATCH = 40_000  # patterns at a time, which bounds the memory of a pass
_CROWDED = 40  # ratings


@dataclass(frozen=True)
class Batch:
    answers: csr_array  # [pattern, cell * levels + level]: 1 where the pattern holds that answer
    items: Floats  # how many items have each pattern

    @cached_property
    def sizes(self) -> Ints:
        """How many ratings each pattern has."""
        return np.diff(self.answers.indptr)

    @cached_property
    def crowded(self) -> Ints:
        """The patterns with so many ratings that their likelihood could underflow."""
        return np.flatnonzero(self.sizes > _CROWDED)


@dataclass(frozen=True)
class Design:
    """A cell is one rater on one task type. Only cells with ratings exist, in order of rater.

    Cells are compared within a stratum, which is one team's work on one task type.
    """

    levels: Levels
    rater: Ints  # by cell
    task_type: Ints  # by cell
    stratum: Ints  # by cell
    counts: Floats  # [cell, level]
    shared: Floats  # by cell: ratings on items that someone else rated too
    batches: tuple[Batch, ...]  # in an order that is as good as random
    items: Ints  # the codes of the rated items, ascending
    pattern: Ints  # of each of those items, counting through the batches

    @cached_property
    def ratings(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def panel(self) -> Ints:
        """For each cell, how many raters its stratum has."""
        return np.bincount(self.stratum)[self.stratum]

    def panel_mean(self, by_cell: Floats) -> Floats:
        """For each cell, the mean of its stratum's cells. Every rater counts once."""
        return np.asarray((totals(self.stratum, by_cell)[self.stratum].T / self.panel).T)


def totals(group: Ints, values: Floats) -> Floats:
    """The sum of the rows of `values` in each group."""
    sums = np.zeros((int(group.max()) + 1, *values.shape[1:]))
    np.add.at(sums, group, values)
    return sums


def lay_out(ratings: Ratings) -> Design:
    levels = find_levels(ratings)
    width, task_types = len(levels.names), len(ratings.codebook.task_types)
    cells, cell = compact(ratings.rater.astype(np.int64) * task_types + ratings.task_type)
    items, item = compact(ratings.item)
    answer = cell * width + levels.of_label[ratings.label]
    by_item = csr_array(
        (np.ones(len(ratings), dtype=np.int8), (item, answer)), (len(items), len(cells) * width)
    )
    batches, pattern = _distinct_patterns(by_item)
    is_shared = np.diff(by_item.indptr) > 1
    rater, task_type = np.divmod(cells, task_types)
    team = find_teams(ratings.rater, item, is_shared)[rater]
    return Design(
        levels=levels,
        rater=rater,
        task_type=task_type,
        stratum=compact(team * task_types + task_type)[1],
        counts=np.bincount(answer, minlength=by_item.shape[1]).reshape(-1, width) * 1.0,
        shared=np.bincount(cell[is_shared[item]], minlength=len(cells)) * 1.0,
        batches=batches,
        items=items,
        pattern=pattern,
    )


def _distinct_patterns(by_item: csr_array) -> tuple[tuple[Batch, ...], Ints]:
    """The distinct rows in batches, and which of them each row is."""
    # A sum of random 64-bit words tells patterns apart, whatever the order of items and rows.
    words = np.random.default_rng(0).integers(2**64, size=by_item.shape[1], dtype=np.uint64)
    signature = np.add.reduceat(words[by_item.indices], by_item.indptr[:-1])
    _, pattern, repeats = np.unique(signature, return_inverse=True, return_counts=True)
    example = np.empty(len(repeats), dtype=np.intp)
    example[pattern] = np.arange(len(pattern))  # finding the first would take a slower sort
    parts = [slice(start, start + _BATCH) for start in range(0, len(example), _BATCH)]
    batches = (Batch(by_item[example[part]].astype(float), repeats[part] * 1.0) for part in parts)
    return tuple(batches), pattern
