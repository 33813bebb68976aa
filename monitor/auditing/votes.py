"""Each item's majority label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from monitor.ratings import Bools, Categories, Ints, Ratings
from monitor.stats.codes import combined, compact, places_by_name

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
    cast: Ints  # by rating: the class that it votes for
    leads: Bools  # by rating: whether no class has more votes on its item
    size: Ints
    support: Ints  # the votes for the leading class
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
    def for_present(self) -> Ints | None:
        present = self.ratings.present
        return None if present is None else self.got(present)

    @cached_property
    def has_both_ends(self) -> Bools | None:
        """Whether it got both the lowest and the highest label. None for a scale with no ends."""
        scale, label = self.ratings.codebook.scale, self.ratings.label
        if not (scale.ordinal or len(scale.labels) == 2):
            return None
        return (self.got(label == 0) > 0) & (self.got(label == len(scale.labels) - 1) > 0)

    @cached_property
    def task_types(self) -> Categories:
        """An item rated under several task types counts under its commonest, then by name."""
        names = self.ratings.codebook.task_types
        place = places_by_name(names).astype(np.int32)
        first = np.full(len(self.items), len(names), dtype=np.int32)
        item, task_type = self.item_of_rating, self.ratings.task_type
        _, leads = _commonest(item, task_type)
        np.minimum.at(first, item[leads], place[task_type[leads]])
        used, codes = compact(first)
        return Categories(codes, tuple(np.array(sorted(names), dtype=object)[used]))

    def got(self, answers: Bools) -> Ints:
        """How many of the marked ratings each item has."""
        return np.bincount(self.item_of_rating[answers], minlength=len(self.items))


def count_votes(ratings: Ratings) -> Votes:
    ratings = ratings.standing
    classes, class_of_label = ratings.codebook.scale.class_names, ratings.codebook.scale.classes
    items, item = compact(ratings.item)
    cast = class_of_label[ratings.label]
    support, leads = _commonest(item, cast)
    majority = np.empty(len(items), dtype=np.int32)
    majority[item[leads]] = cast[leads]
    majority[np.bincount(item[leads]) > support] = TIE
    size = np.bincount(item)
    return Votes(
        ratings, classes, class_of_label, items, item, cast, leads, size, support, majority
    )


def _commonest(item: Ints, value: Ints) -> tuple[Ints, Bools]:
    """By item, how many ratings have its commonest value; by rating, whether it has such a one."""
    alike = combined(item, value)
    backing = np.bincount(alike)[alike]
    support = np.zeros(int(item.max(initial=-1)) + 1, dtype=np.int64)
    np.maximum.at(support, item, backing)
    return support, backing == support[item]
