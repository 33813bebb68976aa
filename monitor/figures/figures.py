"""One question's rates and agreement."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from monitor.figures import records
from monitor.figures.rates import Rate, compute_rates
from monitor.ratings import Codebook, Ratings
from monitor.stats.agreement import Agreement, agreement_by_group, agreement_of
from monitor.stats.agreement_pairs import Pairs, pair_agreement
from monitor.stats.agreement_patterns import find_patterns
from monitor.stats.by_item import ByItem, by_item
from monitor.stats.codes import determines
from monitor.stats.intervals import Estimate
from monitor.stats.reliability import alpha_basis, main_alpha

# With more raters, pairs within task types run to millions. `monitor export pairs` has them all.
MAX_RATERS_FOR_PAIRS_BY_TASK_TYPE = 100


@dataclass(frozen=True, eq=False)
class Figures:
    ratings: Ratings = field(repr=False)
    window: int
    rates: tuple[Rate, ...]  # by task type and by group
    rater_rates: tuple[Rate, ...]  # over all of each rater's work
    agreement: Agreement  # on every shared item
    pairs: Pairs
    by_task_type: dict[str, Agreement]  # in order of name
    anchor_agreement: Agreement | None  # None where no anchors are declared
    anchor_pairs: Pairs

    @property
    def codebook(self) -> Codebook:
        return self.ratings.codebook

    @property
    def alpha(self) -> Estimate | None:
        """The one alpha to show for the question, wherever there is room for only one."""
        return main_alpha(self.agreement, self.codebook.scale)

    @property
    def alpha_on(self) -> str:
        return alpha_basis(self.codebook.scale)

    @cached_property
    def task_type_pairs(self) -> Pairs:
        """Pairs within each task type, whose code is their `group`."""
        if len(self.codebook.task_types) == 1:
            return self.pairs
        return pair_agreement(_by_task_type(self.ratings))

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON. With a named question, every row carries it."""
        codebook, anchors = self.codebook, self.anchor_agreement
        return {
            "rates": [records.rate(each, codebook) for each in self.rates],
            "rater_rates": [records.rate(each, codebook) for each in self.rater_rates],
            "agreement": {
                **records.agreement(self.agreement, codebook),
                "pairs": records.pairs(self.pairs, codebook),
                "anchors": anchors and records.agreement(anchors, codebook),
                "anchor_pairs": records.pairs(self.anchor_pairs, codebook),
                "by_task_type": [*map(self._task_type_record, self.by_task_type)],
            },
        }

    def _task_type_record(self, name: str) -> records.Record:
        codebook, pairs = self.codebook, None
        if len(self.rater_rates) <= MAX_RATERS_FOR_PAIRS_BY_TASK_TYPE:
            within = self.task_type_pairs
            pairs = records.pairs(within[within.group == codebook.task_types.index(name)], codebook)
        agreement = records.agreement(self.by_task_type[name], codebook)
        return {"task_type": name, **agreement, "pairs": pairs}


def compute_figures(ratings: Ratings, window: int) -> Figures:
    """Figures on the standing ratings. A rolling rate covers the rater's own last `window`."""
    rates = compute_rates(ratings, window)
    within, pooled = _agreement_by_task_type(ratings)
    overall, pairs = pooled or _agreement(ratings)
    anchors, anchor_pairs = (
        (None, pairs[:0]) if ratings.anchor is None else _agreement(ratings[ratings.anchor])
    )
    task_types = ratings.codebook.task_types
    rated = {rate.task_type for rate in rates if not rate.is_group}
    return Figures(
        ratings=ratings,
        window=window,
        rates=tuple(rate for rate in rates if rate.task_type is not None),
        rater_rates=tuple(rate for rate in rates if rate.task_type is None),
        agreement=overall,
        pairs=pairs,
        by_task_type={
            name: within[task_types.index(name)] for name in sorted(task_types) if name in rated
        },
        anchor_agreement=anchors,
        anchor_pairs=anchor_pairs,
    )


def _agreement(ratings: Ratings) -> tuple[Agreement, Pairs]:
    together = by_item(ratings)
    return agreement_by_group(together)[0], pair_agreement(together)


def _agreement_by_task_type(
    ratings: Ratings,
) -> tuple[tuple[Agreement, ...], tuple[Agreement, Pairs] | None]:
    """Where no item has two task types, the same sort gives the figures on all items too."""
    together, scale = _by_task_type(ratings), ratings.codebook.scale
    patterns, pooled = find_patterns(together), None
    if determines(ratings.item, ratings.task_type):
        pooled = agreement_of(patterns.pooled(), scale)[0], pair_agreement(together.pooled())
    return agreement_of(patterns, scale), pooled


def _by_task_type(ratings: Ratings) -> ByItem:
    return by_item(ratings, ratings.task_type, len(ratings.codebook.task_types))
