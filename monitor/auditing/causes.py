"""Threshold or noise: why raters disagree."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan

from monitor.auditing.slices import Slice
from monitor.auditing.votes import Votes
from monitor.stats.rater_model import RaterModel, WhatIf, obstacle, what_if
from monitor.stats.reliability import FEWEST_ITEMS

# By what each model's rates count: one entry, or one for each unordered label.
RaterModels = Mapping[str, RaterModel]

_MAIN = 1 / 3  # a main cause would alone produce this much of the disagreement
_WORTH_ALIGNING = 0.05  # of the disagreement; guessers' rates differ too, but aligning them is vain
_SIGNIFICANT = 0.01


@dataclass(frozen=True)
class Split:
    """One set of items' disagreement. The shares overlap, since either cause can split a pair."""

    name: str
    threshold_share: float  # how much of it raters with no noise would keep
    noise_share: float  # how much of it raters with the same thresholds would keep
    alpha: float
    aligned_alpha: float


@dataclass(frozen=True)
class Causes:
    main_causes: tuple[str, ...]  # thresholds, noise, both, or neither where it is too early
    overall: Split
    by_task_type: tuple[Split, ...]


def why_no_split(votes: Votes, models: RaterModels) -> str | None:
    """Why disagreement cannot be split, nor labels adjusted."""
    if not models:
        return obstacle(votes.ratings)
    if (shared := int(votes.shared.sum())) < FEWEST_ITEMS:
        return f"it takes {FEWEST_ITEMS} items with two or more ratings, and the log has {shared}"
    return None


def thresholds_differ(models: RaterModels) -> bool:
    """Beyond chance, allowing for the number of models tested."""
    return any(each.fit.p_equal_cuts * len(models) < _SIGNIFICANT for each in models.values())


def find_causes(
    votes: Votes, models: RaterModels, pooled: Slice, task_types: tuple[Slice, ...]
) -> Causes | None:
    """None where there is no disagreement to explain."""
    overall, by_code = what_if(models.values())
    if not (split := _split(pooled, overall)):
        return None
    names = votes.ratings.codebook.task_types
    within = (_split(each, by_code[names.index(each.name)]) for each in task_types)
    is_main = {
        "thresholds": thresholds_differ(models)
        and split.threshold_share >= _MAIN
        and split.noise_share <= 1 - _WORTH_ALIGNING,
        "noise": split.noise_share >= _MAIN,
    }
    main_causes = tuple(cause for cause, holds in is_main.items() if holds)
    return Causes(main_causes, split, tuple(filter(None, within)))


def _split(items: Slice, found: WhatIf) -> Split | None:
    if items.alpha is None or items.unanimity == 1 or isnan(found.noise_share):
        return None
    alpha = items.alpha.value
    return Split(items.name, found.threshold_share, found.noise_share, alpha, found.aligned(alpha))
