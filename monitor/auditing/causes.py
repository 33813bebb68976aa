"""Threshold or noise: why raters disagree, and whose label the majority is."""

from dataclasses import dataclass
from math import isnan

import numpy as np

from monitor.auditing.slices import Slice
from monitor.auditing.votes import TIE, Votes
from monitor.stats.intervals import Estimate, wilson
from monitor.stats.rater_model import RaterModel, WhatIf, obstacle, what_if

# On fewer, the model's prior would say more than the ratings do.
FEWEST_SHARED_ITEMS = 30
MAIN_CAUSE = 1 / 3  # of the disagreement
_SIGNIFICANT = 0.01


@dataclass(frozen=True)
class Split:
    """One set of items' disagreement."""

    name: str
    threshold_share: float  # how much of it raters with no noise would keep
    alpha: float
    aligned_alpha: float  # with every rater on the panel's mean thresholds


@dataclass(frozen=True)
class Causes:
    main_causes: tuple[str, ...]  # thresholds, noise, both, or neither where it is too early
    thresholds_differ: bool  # beyond chance
    overall: Split
    by_task_type: tuple[Split, ...]


@dataclass(frozen=True)
class Rater:
    rater: str
    ratings: int
    severity: Estimate | None
    consistency: Estimate | None
    rate: float | None  # on typical items
    panel_rate: float | None
    majority_items: int  # with three or more ratings and a majority, this rater's vote included
    with_majority: Estimate | None


def why_no_model(votes: Votes) -> str | None:
    """Why disagreement cannot be split, nor labels adjusted."""
    too_few = f"it takes {FEWEST_SHARED_ITEMS} items with two or more ratings"
    return obstacle(votes.ratings) or (
        too_few if votes.shared.sum() < FEWEST_SHARED_ITEMS else None
    )


def find_causes(
    votes: Votes, model: RaterModel, pooled: Slice, task_types: tuple[Slice, ...]
) -> Causes | None:
    """None where there is no disagreement to explain."""
    overall, by_code = what_if(model)
    if pooled.unanimity == 1 or not (split := _split(pooled, overall)):
        return None
    names = votes.ratings.codebook.task_types
    within = (_split(each, by_code[names.index(each.name)]) for each in task_types)
    differ = model.fit.p_equal_cuts < _SIGNIFICANT
    is_main = {
        "thresholds": differ and split.threshold_share >= MAIN_CAUSE,
        "noise": 1 - split.threshold_share >= MAIN_CAUSE,
    }
    main_causes = tuple(cause for cause, holds in is_main.items() if holds)
    return Causes(main_causes, differ, split, tuple(filter(None, within)))


def describe_raters(votes: Votes, model: RaterModel | None) -> tuple[Rater, ...]:
    """Strictest first, or else by name."""
    ratings, names = votes.ratings, votes.ratings.codebook.raters
    # Two ratings have a majority only when they agree, which would flatter both raters.
    majority = np.where(votes.size > 2, votes.majority, TIE)[votes.item_of_rating]
    counts, judged, agreed = (
        np.bincount(ratings.rater[rows], minlength=len(names))
        for rows in (slice(None), majority != TIE, majority == votes.cast)
    )
    with_majority = wilson(agreed, judged)
    traits = {each.rater: each for each in model.raters} if model else {}
    raters = [
        Rater(
            rater=name,
            ratings=int(counts[code]),
            severity=traits[name].severity if model else None,
            consistency=traits[name].consistency if model else None,
            rate=traits[name].rate if model else None,
            panel_rate=traits[name].panel_rate if model else None,
            majority_items=int(judged[code]),
            with_majority=with_majority.at(code),
        )
        for code, name in enumerate(names)
        if counts[code]
    ]
    raters.sort(key=lambda each: (-each.severity.value if each.severity else np.inf, each.rater))
    return tuple(raters)


def _split(items: Slice, found: WhatIf) -> Split | None:
    if items.alpha is None or isnan(found.shortfall_kept):
        return None
    alpha = items.alpha.value
    return Split(items.name, found.threshold_share, alpha, found.aligned(alpha))
