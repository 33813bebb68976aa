"""Which categories to mask, by alpha, and where going by unanimity would differ."""

from dataclasses import dataclass

import numpy as np

from monitor.auditing.slices import Slice, measure
from monitor.auditing.votes import Votes
from monitor.ratings import Categories
from monitor.stats.prediction import spearman

FEWEST_TO_MASK = 10  # shared items in the category


@dataclass(frozen=True)
class Category(Slice):
    """Both masks are None for a category with too few shared items to judge."""

    masked: bool | None  # alpha is under the bar, or undefined because answers never vary
    masked_by_unanimity: bool | None


@dataclass(frozen=True)
class Masks:
    column: str
    min_alpha: float
    min_unanimity: float | None  # what min_alpha comes to at the whole log's prevalence
    spearman_unanimity_prevalence: float | None
    categories: tuple[Category, ...]  # lowest alpha first, and those not judged last

    @property
    def judged(self) -> list[Category]:
        return [each for each in self.categories if each.masked is not None]

    @property
    def masked(self) -> list[Category]:
        return [each for each in self.categories if each.masked]

    @property
    def disputed(self) -> list[Category]:
        """Those that one mask keeps and the other drops."""
        return [each for each in self.categories if each.masked != each.masked_by_unanimity]


def find_masks(name: str, column: Categories, votes: Votes, min_alpha: float) -> Masks:
    slices = measure(votes, column)
    bar = _unanimity_at(min_alpha, votes)
    categories = [
        Category(**vars(each), masked=None, masked_by_unanimity=None)
        if each.shared_items < FEWEST_TO_MASK or each.unanimity is None or bar is None
        else Category(
            **vars(each),
            masked=each.alpha is None or each.alpha.value < min_alpha,
            masked_by_unanimity=each.unanimity < bar,
        )
        for each in slices
    ]
    categories.sort(key=lambda each: (each.masked is None, each.alpha.value if each.alpha else -1))
    figures = np.array([[each.unanimity, each.prevalence] for each in slices], dtype=float)
    return Masks(name, min_alpha, bar, spearman(*figures.T), tuple(categories))


def _unanimity_at(alpha: float, votes: Votes) -> float | None:
    """If raters all saw the same on that share of items, and guessed at the rest."""
    if not votes.shared.any():
        return None
    cast = votes.cast[votes.shared[votes.item_of_rating]]
    sizes, items = np.unique(votes.size[votes.shared], return_counts=True)
    by_chance = ((np.bincount(cast) / len(cast)) ** sizes[:, None]).sum(axis=1)
    return float(alpha + (1 - alpha) * np.average(by_chance, weights=items))
