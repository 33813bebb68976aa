"""Each item's majority label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from monitor.ratings import Bools, Categories, Ints, Ratings, Scale
from monitor.stats.codes import compact, places_by_name

TIE = -1
ABSENT, PRESENT = 0, 1


@dataclass(frozen=True)
class Votes:
    """Answers vote for a class: present or absent where labels have that meaning, else the label.

    Arrays are by rated item, in order of item code, unless they say otherwise.
    """

    ratings: Ratings  # standing
    classes: tuple[str, ...]
    class_of_label: Ints
    items: Ints  # their codes
    item_of_rating: Ints
    size: Ints
    support: Ints  # the votes for the leading class
    leaders: Ints  # how many classes have that many
    majority: Ints  # the leading class, or TIE

    @property
    def has_present(self) -> bool:
        return self.ratings.present is not None

    @cached_property
    def shared(self) -> Bools:
        return self.size > 1

    @cached_property
    def decided(self) -> Bools:
        """Whether the item has two or more ratings and a majority."""
        return np.asarray(self.shared & (self.majority != TIE))

    @cached_property
    def cast(self) -> Ints:
        """By rating: the class that it votes for."""
        return self.class_of_label[self.ratings.label]

    @cached_property
    def task_types(self) -> Categories:
        """An item rated under several task types counts under the first by name."""
        names = self.ratings.codebook.task_types
        place = places_by_name(names).astype(np.int32)
        first = np.full(len(self.items), len(names), dtype=np.int32)
        np.minimum.at(first, self.item_of_rating, place[self.ratings.task_type])
        used, codes = compact(first)
        return Categories(codes, tuple(np.array(sorted(names), dtype=object)[used]))

    def got(self, answers: Bools) -> Ints:
        """How many of the marked ratings each item has."""
        return np.bincount(self.item_of_rating[answers], minlength=len(self.items))


def count_votes(ratings: Ratings) -> Votes:
    ratings = ratings.standing
    classes, class_of_label = _classes(ratings.codebook.scale)
    items, item = compact(ratings.item)
    kinds = max(len(classes), 1)
    cells, count = np.unique(
        item.astype(np.int64) * kinds + class_of_label[ratings.label], return_counts=True
    )
    cell_item, cell_class = np.divmod(cells, kinds)
    support = np.zeros(len(items), dtype=np.int64)
    np.maximum.at(support, cell_item, count)
    leads = count == support[cell_item]
    majority = np.full(len(items), TIE, dtype=np.int32)
    majority[cell_item[leads]] = cell_class[leads]
    leaders = np.bincount(cell_item[leads])
    majority[leaders > 1] = TIE
    size = np.bincount(item)
    return Votes(ratings, classes, class_of_label, items, item, size, support, leaders, majority)


def _classes(scale: Scale) -> tuple[tuple[str, ...], Ints]:
    if scale.present is None:
        return scale.labels, np.arange(len(scale.labels), dtype=np.int32)
    names = ("absent", "present")
    if sorted(scale.present) == [False, True]:
        names = scale.labels[scale.present.index(False)], scale.labels[scale.present.index(True)]
    return names, np.array(scale.present, dtype=np.int32)
