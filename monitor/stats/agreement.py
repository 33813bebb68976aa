"""Agreement among any number of raters: Krippendorff's alpha, Fleiss' kappa and Gwet's AC1.

Each is 1 - observed / expected disagreement, and is undefined where no item is shared or every
answer on the shared items is the same. Variances are linearised over items, after Gwet (2008):
they say how the figure would vary with other items and the same raters.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from monitor.ratings import Bools, Floats, Ints, Ratings, Scale
from monitor.stats.agreement_patterns import Patterns, find_patterns
from monitor.stats.by_item import ByItem, by_item
from monitor.stats.intervals import Estimate, Estimates, chance_corrected, ratio, wilson

_NO_DISAGREEMENT = 1e-13  # below this, expected disagreement is rounding error


@dataclass(frozen=True)
class Agreement:
    """A coefficient is None where it is undefined, or does not apply to the scale."""

    items: int  # those with two or more ratings, on which everything here rests
    ratings: int  # on those items
    observed: Estimate | None = None  # how often two ratings of an item give the same label
    alpha: Estimate | None = None  # nominal, on the labels as given
    alpha_present: Estimate | None = None
    alpha_ordinal: Estimate | None = None
    alpha_interval: Estimate | None = None
    fleiss_kappa: Estimate | None = None
    fleiss_kappa_present: Estimate | None = None
    gwet_ac1: Estimate | None = None


@dataclass(frozen=True)
class _Distances:
    """For each pattern, how far its ratings are on average..."""

    within: Floats  # from each other
    to_chance: Floats  # from a random rating of the group


class _Mean(NamedTuple):
    value: Floats  # per group
    influence: Floats  # per pattern: how far one of its items moves the value


def agreement(ratings: Ratings) -> Agreement:
    """Agreement on all the items that raters share."""
    return agreement_by_group(by_item(ratings))[0]


def agreement_by_group(ratings: ByItem) -> tuple[Agreement, ...]:
    """Agreement within each group, in order of the groups' codes."""
    return agreement_of(find_patterns(ratings), ratings.codebook.scale)


def agreement_of(patterns: Patterns, scale: Scale) -> tuple[Agreement, ...]:
    figures = _coefficients(patterns, scale)
    items = patterns.total(patterns.shared)
    answers = patterns.total(patterns.shared * patterns.size)
    return tuple(
        Agreement(
            int(items[group]),
            int(answers[group]),
            **{name: estimates.at(group) for name, estimates in figures.items()},
        )
        for group in range(patterns.groups)
    )


def _coefficients(patterns: Patterns, scale: Scale) -> dict[str, Estimates]:
    # Alpha weighs every rating alike, and Fleiss' kappa every item.
    per_rating, per_item = patterns.shared * patterns.size, patterns.shared
    pairable = patterns.total(per_rating)
    shares = patterns.label_shares(per_rating)
    chance = 1 - (shares**2).sum(axis=1)
    without_replacement = ratio(pairable - 1, pairable)

    def alpha(distances: _Distances, chance: Floats) -> Estimates:
        return _corrected(patterns, per_rating, distances, chance, without_replacement)

    nominal = _nominal(patterns, per_rating)
    figures = {
        "observed": _observed(patterns, nominal.within),
        "alpha": alpha(nominal, chance),
        "fleiss_kappa": _corrected(patterns, per_item, _nominal(patterns, per_item), chance),
        "gwet_ac1": _gwet_ac1(patterns, nominal.within, scale, chance > _NO_DISAGREEMENT),
    }
    if scale.present is not None:
        present = np.array(scale.present, dtype=float)
        split = 2 * (shares @ present) * (1 - shares @ present)
        figures["alpha_present"] = alpha(_squared(patterns, per_rating, present), split)
        by_items = _squared(patterns, per_item, present)
        figures["fleiss_kappa_present"] = _corrected(patterns, per_item, by_items, split)
    if scale.ordinal:
        midranks = shares.cumsum(axis=1) - shares / 2
        figures["alpha_ordinal"] = alpha(_squared(patterns, per_rating, midranks), chance)
    if scale.ordinal or scale.values:
        values = np.array(scale.values or range(len(scale.labels)), dtype=float)
        figures["alpha_interval"] = alpha(_squared(patterns, per_rating, _unit(values)), chance)
    return figures


def _unit(values: Floats) -> Floats:
    """The same spacing between 0 and 1, so that huge numbers cannot overflow when squared."""
    return (values - values.min()) / (np.ptp(values) or 1) if len(values) else values


def _nominal(patterns: Patterns, weight: Floats) -> _Distances:
    size = patterns.size
    alike = patterns.mean(patterns.count - 1.0) / np.maximum(size - 1, 1)
    return _Distances(1 - alike, 1 - patterns.mean(patterns.look_up(patterns.label_shares(weight))))


def _squared(patterns: Patterns, weight: Floats, scores: Floats) -> _Distances:
    """Squared differences need only means and variances, never a labels x labels table."""
    shares = patterns.label_shares(weight)
    centred = scores - (shares * scores).sum(axis=1, keepdims=True)
    score = patterns.look_up(centred)
    spread = patterns.mean((score - patterns.mean(score)[patterns.pattern]) ** 2)
    return _Distances(
        within=2 * spread * patterns.size / np.maximum(patterns.size - 1, 1),
        to_chance=patterns.mean(score**2) + (shares * centred**2).sum(axis=1)[patterns.group],
    )


def _mean(patterns: Patterns, weight: Floats | Ints, values: Floats) -> _Mean:
    total = patterns.total(weight)
    mean = ratio(patterns.total(weight * values), total)
    pull = ratio(weight / patterns.items, total[patterns.group])
    return _Mean(mean, pull * (values - mean[patterns.group]))


def _quotient(
    patterns: Patterns, observed: _Mean, expected: _Mean, is_defined: Bools
) -> tuple[Floats, Floats]:
    """Each group's observed over expected disagreement, and its variance."""
    divisor = np.where(is_defined, expected.value, 0)
    share = ratio(observed.value, divisor)
    influence = observed.influence - 2 * share[patterns.group] * expected.influence
    return share, ratio(patterns.total(patterns.items * influence**2), divisor**2)


def _corrected(
    patterns: Patterns,
    weight: Floats,
    distances: _Distances,
    chance: Floats,
    correction: Floats | float = 1.0,
) -> Estimates:
    observed = _mean(patterns, weight, distances.within)
    expected = _mean(patterns, weight, distances.to_chance)
    share, variance = _quotient(patterns, observed, expected, chance > _NO_DISAGREEMENT)
    items = patterns.total(patterns.shared)
    return chance_corrected(1 - share * correction, variance, items, chance)


def _observed(patterns: Patterns, disagreement: Floats) -> Estimates:
    mean, influence = _mean(patterns, patterns.shared, disagreement)
    variance = patterns.total(patterns.items * influence**2)
    items = patterns.total(patterns.shared)
    # Wilson's interval at the number of single comparisons that would be as precise. The added
    # terms make that the number of items where they all look alike.
    n = ratio(mean * (1 - mean) * items + 1, variance * items + ratio(1, items))
    found = wilson(np.clip(1 - mean, 0, 1) * n, n)
    return Estimates.rounded(found.value, found.low, found.high)


def _gwet_ac1(patterns: Patterns, disagreement: Floats, scale: Scale, varied: Bools) -> Estimates:
    """As Gwet defines it: items with one rating count towards the labels' prevalence."""
    levels = len(scale.labels) if scale.ordinal else len(np.unique(patterns.label))
    rarity = 1 - patterns.mean(patterns.look_up(patterns.label_shares(patterns.items)))
    observed = _mean(patterns, patterns.shared, disagreement)
    expected = _mean(patterns, patterns.items, 1 - rarity / max(levels - 1, 1))
    share, variance = _quotient(patterns, observed, expected, varied)
    return chance_corrected(1 - share, variance, patterns.total(patterns.shared), expected.value)
