"""Every pair of raters' table of answers against answers, in pieces of bounded size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Ints
from monitor.stats.by_item import Block, ByItem
from monitor.stats.codes import sort_by

MAX_CELLS = 1 << 21


@dataclass(frozen=True)
class Tables:
    """Some pairs' whole tables, without their empty cells."""

    a: Ints  # per pair: an index into ByItem.raters
    b: Ints  # per pair, and after a
    group: Ints  # per pair
    pair: Ints  # per cell
    label_a: Ints  # per cell
    label_b: Ints  # per cell
    count: Ints  # per cell


def pair_tables(ratings: ByItem) -> Iterator[Tables]:
    """The tables in order of first rater, second rater and group.

    Each piece takes a run of first raters: as many as can be counted in one array, or, where
    that is more, as many as have few enough meetings to be listed one by one.
    """
    raters, labels = len(ratings.raters), len(ratings.codebook.scale.labels)
    cells_per_rater = raters * ratings.groups * labels**2
    countable = MAX_CELLS // max(cells_per_rater, 1)
    meetings = _meetings_before(ratings) if countable < raters else np.zeros(raters + 1)
    first = 0
    while first < raters:
        listable = int(np.searchsorted(meetings, meetings[first] + MAX_CELLS, side="right")) - 1
        if countable >= min(max(listable - first, 1), raters - first):
            end = min(first + countable, raters)
            counts = np.zeros((end - first) * cells_per_rater, dtype=np.int64)
            for cells in _cells(ratings, first, end):
                np.add.at(counts, cells, 1)
            cell = np.flatnonzero(counts)
            count = counts[cell]
        else:
            end = max(listable, first + 1)
            listed = np.concatenate([np.zeros(0, dtype=np.int64), *_cells(ratings, first, end)])
            cell, count = np.unique(listed, return_counts=True)
        yield _unpack(ratings, cell + first * cells_per_rater, count)
        first = end


def _later_rows(block: Block) -> Ints:
    """How many rows of the same item follow each row."""
    last_row: Ints = np.repeat(block.start + block.size - 1, block.size)
    return last_row - np.arange(len(last_row))


def _meetings_before(ratings: ByItem) -> Ints:
    meetings = np.zeros(len(ratings.raters) + 1, dtype=np.int64)
    for block in ratings.blocks():
        np.add.at(meetings, block.rater + 1, _later_rows(block))
    return meetings.cumsum()


def _cells(ratings: ByItem, first: int, end: int) -> Iterator[Ints]:
    """A cell number for each time that a rater in the run shares an item with a later rater."""
    labels = len(ratings.codebook.scale.labels)
    per_pair = ratings.groups * labels**2
    for block in ratings.blocks():
        later = _later_rows(block)
        rows = np.flatnonzero((later > 0) & (block.rater >= first) & (block.rater < end))
        order, partners = sort_by(later.take(rows))
        rows = rows.take(order)
        as_second = block.rater * per_pair + block.label
        as_first = (
            (block.rater[rows] - first) * (len(ratings.raters) * per_pair)
            + np.repeat(block.group * labels**2, block.size)[rows]
            + block.label[rows] * labels
        )
        steps = np.arange(1, partners.max(initial=0) + 1)
        for step, done in zip(steps, np.searchsorted(partners, steps), strict=True):
            yield as_first[done:] + as_second[step:].take(rows[done:])


def _unpack(ratings: ByItem, cell: Ints, count: Ints) -> Tables:
    labels = len(ratings.codebook.scale.labels)
    table, answers = np.divmod(cell, labels**2)
    is_new = np.diff(table, prepend=-1) > 0
    both, group = np.divmod(table[is_new], ratings.groups)
    a, b = np.divmod(both, len(ratings.raters))
    return Tables(a, b, group, is_new.cumsum() - 1, *np.divmod(answers, labels), count)
