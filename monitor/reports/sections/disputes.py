"""The items on which raters are furthest apart."""

from dataclasses import dataclass

import numpy as np

from monitor.calibration.panel import Yardstick
from monitor.ratings import Floats, Ratings
from monitor.reports.media import Item, describe_items
from monitor.stats.codes import combined

MAX_DISPUTES = 10


@dataclass(frozen=True)
class Dispute:
    item: Item
    task_type: str
    in_period: bool
    votes: dict[str, list[str]]  # the raters who gave each label


def most_disputed(ratings: Ratings, first_row: int, media_url: str | None) -> list[Dispute]:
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
    items = describe_items(ratings.codebook.items, np.array(worst, int), media_url)
    disputed = ratings[np.isin(ratings.item, worst)]
    return [
        _dispute(item, disputed[disputed.item == code], in_period)
        for code, item in zip(worst, items, strict=True)
    ]


def _dispute(item: Item, given: Ratings, in_period: bool) -> Dispute:
    codebook = given.codebook
    votes = {
        codebook.scale.labels[label]: sorted(
            codebook.raters[rater] for rater in given.rater[given.label == label]
        )
        for label in np.unique(given.label)
    }
    return Dispute(item, codebook.task_types[given.task_type[-1]], in_period, votes)


def _disagreement(ratings: Ratings) -> Floats:
    """By item code: the mean distance between two ratings, shrunk where there are few."""
    item, scale = ratings.item, ratings.codebook.scale
    size = np.bincount(item)
    if scale.ordinal:
        sums, squares = (np.bincount(item, ratings.label**power) for power in (1, 2))
        distance = size * squares - sums**2
    else:
        answer = combined(item, Yardstick.of(scale).classes[ratings.label])
        distance = size**2 - np.bincount(item, np.bincount(answer)[answer])
    return np.asarray(distance / np.maximum(size * (size + 1), 1), dtype=np.float32)
