"""Agreement between two raters at a time: raw agreement and Cohen's kappa.

Kappa is undefined where both raters gave one and the same answer throughout. Its variance is
that of Fleiss, Cohen and Everitt (1969).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats, Ints, Scale
from monitor.stats.agreement_tables import Tables, pair_tables
from monitor.stats.by_item import ByItem
from monitor.stats.intervals import Estimates, chance_corrected, ratio, wilson


@dataclass(frozen=True)
class Pairs:
    """An entry for each pair and group with a shared item, in order of the raters' names.

    `agreement` and `kappa` are on present-or-not where there is a present set, and else on the
    labels as given. `weighted_kappa` has quadratic weights, and needs an ordinal scale.
    """

    a: Ints  # rater codes; a's name sorts before b's
    b: Ints
    group: Ints
    n: Ints
    agreement: Estimates
    kappa: Estimates
    weighted_kappa: Estimates

    def __len__(self) -> int:
        return len(self.n)

    def __getitem__(self, chosen: Ints | Bools | slice) -> Self:
        codes = (self.a[chosen], self.b[chosen], self.group[chosen], self.n[chosen])
        figures = (self.agreement[chosen], self.kappa[chosen], self.weighted_kappa[chosen])
        return type(self)(*codes, *figures)


def pair_agreement(ratings: ByItem) -> Pairs:
    pieces = [_pairs(tables, ratings) for tables in pair_tables(ratings)]
    none = np.zeros(0, dtype=np.int32)
    return Pairs(
        a=np.concatenate([none, *(piece.a for piece in pieces)]),
        b=np.concatenate([none, *(piece.b for piece in pieces)]),
        group=np.concatenate([none, *(piece.group for piece in pieces)]),
        n=np.concatenate([none, *(piece.n for piece in pieces)]),
        agreement=Estimates.joined([piece.agreement for piece in pieces]),
        kappa=Estimates.joined([piece.kappa for piece in pieces]),
        weighted_kappa=Estimates.joined([piece.weighted_kappa for piece in pieces]),
    )


@dataclass(frozen=True)
class _Distances:
    """For each cell, how far apart..."""

    observed: Floats  # its two answers are
    to_chance: Floats  # each is from a random answer of the other rater, averaged over the two


def _pairs(tables: Tables, ratings: ByItem) -> Pairs:
    scale = ratings.codebook.scale
    n = _total(tables, 1.0)
    nominal = _nominal(tables, n, *_compared(tables, scale))
    chance = _total(tables, nominal.to_chance) / n
    weighted = Estimates(*np.full((3, len(n)), np.nan))
    if scale.ordinal:
        levels = _nominal(tables, n, tables.label_a, tables.label_b)
        weighted = _kappa(tables, n, _quadratic(tables, n), _total(tables, levels.to_chance) / n)
    return Pairs(
        a=ratings.raters[tables.a],
        b=ratings.raters[tables.b],
        group=tables.group,
        n=n.astype(np.int64),
        agreement=wilson(n - _total(tables, nominal.observed), n),
        kappa=_kappa(tables, n, nominal, chance),
        weighted_kappa=weighted,
    )


def _compared(tables: Tables, scale: Scale) -> tuple[Ints, Ints]:
    if scale.present is None:
        return tables.label_a, tables.label_b
    present = np.array(scale.present, dtype=np.int64)
    return present[tables.label_a], present[tables.label_b]


def _total(tables: Tables, per_cell: Floats | Ints | float) -> Floats:
    return np.bincount(tables.pair, tables.count * per_cell, len(tables.a)).astype(float)


def _nominal(tables: Tables, n: Floats, a: Ints, b: Ints) -> _Distances:
    labels = int(max(a.max(initial=0), b.max(initial=0))) + 1
    margin = np.stack([a, b]) + tables.pair * labels
    if len(n) * labels > 4 * margin.size:  # most labels are unused by most pairs
        margin = np.unique(margin, return_inverse=True)[1]
    size = int(margin.max(initial=0)) + 1
    by_a, by_b = (np.bincount(each, tables.count, size) for each in margin)
    alike = (by_b[margin[0]] + by_a[margin[1]]) / (2 * n[tables.pair])
    return _Distances((a != b).astype(float), 1 - alike)


def _quadratic(tables: Tables, n: Floats) -> _Distances:
    def to_random(answer: Ints, other: Ints) -> Floats:
        mean = (_total(tables, other) / n)[tables.pair]
        variance = (_total(tables, (other - mean) ** 2) / n)[tables.pair]
        distance: Floats = (answer - mean) ** 2 + variance
        return distance

    a, b = tables.label_a, tables.label_b
    return _Distances((a - b) ** 2.0, (to_random(a, b) + to_random(b, a)) / 2)


def _kappa(tables: Tables, n: Floats, distances: _Distances, chance: Floats) -> Estimates:
    expected = _total(tables, distances.to_chance) / n
    share = ratio(_total(tables, distances.observed) / n, expected)
    by_chance = 2 * distances.to_chance - expected[tables.pair]
    influence = distances.observed - share[tables.pair] * by_chance
    variance = ratio(_total(tables, influence**2), (n * expected) ** 2)
    return chance_corrected(1 - share, variance, n, chance)
