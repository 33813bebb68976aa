"""The items on which raters are furthest apart, and the answers that stand alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Floats, Ints, Ratings
from monitor.reports.media import Item, describe_items

MAX_DISPUTES = 10


@dataclass(frozen=True)
class Dispute:
    item: Item
    task_type: str
    in_period: bool
    votes: dict[str, list[str]]  # the raters who gave each label


@dataclass(frozen=True)
class Votes:
    """A cell for each answer that an item got, in order of item."""

    answer: Ints
    count: Ints
    first_cell: Ints  # per item
    items: Ints

    @classmethod
    def of(cls, item: Ints, answer: Ints) -> Self:
        answers = int(answer.max()) + 1
        cells, count = np.unique(item.astype(np.int64) * answers + answer, return_counts=True)
        first_cell = np.flatnonzero(np.diff(cells // answers, prepend=-1))
        return cls(cells % answers, count, first_cell, cells[first_cell] // answers)

    def total(self, by_cell: Ints) -> Ints:
        return np.add.reduceat(by_cell, self.first_cell)


def sides(ratings: Ratings) -> Ints:
    """What two answers must differ in to disagree: present or not, or else the label."""
    return ratings.label if ratings.present is None else ratings.present.astype(np.int8)


def most_disputed(ratings: Ratings, first_row: int, pattern: str | None) -> list[Dispute]:
    """Among the items rated from `first_row` on, or if they are undisputed, among all.

    Of equals, the one rated last comes first.
    """
    by_item = _disagreement(ratings)
    in_period = bool(by_item[ratings.item[first_row:]].any())
    latest_first = ratings.item[first_row if in_period else 0 :][::-1]
    score = by_item[latest_first]
    worst: list[int] = []
    while len(worst) < MAX_DISPUTES and score.any():
        worst.append(int(latest_first[score.argmax()]))
        score[latest_first == worst[-1]] = 0
    codebook, chosen = ratings.codebook, ratings[np.isin(ratings.item, worst)]
    items, disputes = describe_items(codebook.items, np.array(worst, int), pattern), []
    for code, item in zip(worst, items, strict=True):
        given = chosen[chosen.item == code]
        votes = {
            codebook.scale.labels[label]: sorted(
                codebook.raters[rater] for rater in given.rater[given.label == label]
            )
            for label in np.unique(given.label)
        }
        disputes.append(Dispute(item, codebook.task_types[given.task_type[-1]], in_period, votes))
    return disputes


def _disagreement(ratings: Ratings) -> Floats:
    """By item code: the mean distance between two ratings, shrunk where there are few."""
    ordinal = ratings.codebook.scale.ordinal
    votes = Votes.of(ratings.item, ratings.label if ordinal else sides(ratings))
    size = votes.total(votes.count)
    if ordinal:
        sums, squares = (votes.total(votes.count * votes.answer**power) for power in (1, 2))
        distance = size * squares - sums**2
    else:
        distance = size**2 - votes.total(votes.count**2)
    score = np.zeros(int(votes.items[-1]) + 1, dtype=np.float32)
    score[votes.items] = distance / (size * (size + 1))
    return score
