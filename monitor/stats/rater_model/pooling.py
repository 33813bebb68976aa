"""The prior, which lets a rater with three ratings borrow from the others.

Each parameter of a cell is its stratum's mean, plus a part that is the rater's own, plus a
part for that rater on that stratum. All three are normal.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import chdtrc

from monitor.ratings import Floats
from monitor.stats.rater_model.design import Design, totals
from monitor.stats.rater_model.likelihood import CUT

_SPREADS = np.geomspace(0.01, 2.0, 32)
_USUAL_SPREAD = 0.5  # the scale of the half-normal prior on how much raters' cuts differ


def by_parameter(design: Design, *, cut: float, consistency: float, gap: float) -> Floats:
    return np.array([cut, consistency, *[gap] * (len(design.levels.names) - 2)])


@dataclass(frozen=True)
class Prior:
    """A mean and three variances, by parameter."""

    mean: Floats
    of_strata: Floats
    of_raters: Floats
    of_cells: Floats

    @classmethod
    def wide(cls, design: Design) -> Self:
        return cls(
            mean=by_parameter(design, cut=0.0, consistency=0.8, gap=-0.3),
            of_strata=by_parameter(design, cut=2.0, consistency=0.7, gap=1.0) ** 2,
            of_raters=by_parameter(design, cut=0.4, consistency=0.35, gap=0.35) ** 2,
            of_cells=by_parameter(design, cut=0.2, consistency=0.15, gap=0.15) ** 2,
        )

    def learn(self, design: Design, offsets: Floats, precision: Floats) -> Self:
        """Set the two variances of the cuts to their posterior means.

        `offsets` are each cell's unpooled distance from its stratum's mean, taken as normal
        with the given precision. Raters who share a threshold are thus found to share one.
        """
        log_chance = np.array([_log_evidence(design, offsets, precision, s) for s in _SPREADS])
        log_prior = np.log(_SPREADS) - (_SPREADS / _USUAL_SPREAD) ** 2 / 2
        log_chance += log_prior + log_prior[:, None]
        chance = np.exp(log_chance - log_chance.max())
        of_raters, of_cells = self.of_raters.copy(), self.of_cells.copy()
        of_raters[CUT] = np.average(_SPREADS**2, weights=chance.sum(axis=0))
        of_cells[CUT] = np.average(_SPREADS**2, weights=chance.sum(axis=1))
        return replace(self, of_raters=of_raters, of_cells=of_cells)

    def passed_up(self, information: Floats) -> Floats:
        """What each cell's data say about its rater and stratum, as a precision."""
        return information / (1 + information * self.of_cells)

    def freedom(self, design: Design, information: Floats) -> Floats:
        """How much of each parameter the cell's own data decide, from 0 to 1."""
        passed_up = self.passed_up(information)
        of_rater = passed_up / (totals(design.rater, passed_up) + 1 / self.of_raters)[design.rater]
        return np.asarray(1 - (1 - of_rater) / (1 + information * self.of_cells))


def chance_of_equal_cuts(design: Design, offsets: Floats, precision: Floats) -> float:
    """The p-value of Cochran's Q, by cell or by rater: the smaller, with Bonferroni's factor."""
    freedom = len(offsets) - len(np.unique(design.stratum))
    if not freedom:
        return 1.0
    apart = offsets - design.panel_mean(precision * offsets) / design.panel_mean(precision)
    weight, pull = (
        np.bincount(design.rater, precision),
        np.bincount(design.rater, precision * apart),
    )
    rated = weight > 0
    by_cell = chdtrc(freedom, precision @ apart**2)
    by_rater = chdtrc(rated.sum() - 1, (pull[rated] ** 2 / weight[rated]).sum())
    return min(1.0, 2 * float(min(by_cell, by_rater)))


def _log_evidence(design: Design, offsets: Floats, precision: Floats, cell_spread: float) -> Floats:
    """The restricted log likelihood of one spread of cells, for each spread of raters."""
    weight = precision / (1 + precision * cell_spread**2)
    rater_weight = np.bincount(design.rater, weight)[:, None]
    rater_sum = np.bincount(design.rater, weight * offsets)[:, None]
    inflation = 1 + rater_weight * _SPREADS**2
    squares = weight @ offsets**2 - (rater_sum**2 * _SPREADS**2 / inflation).sum(axis=0)
    stratum_weight = totals(design.stratum, weight)
    volume = np.log(inflation).sum(axis=0) - np.log(weight).sum() + np.log1p(stratum_weight).sum()
    return np.asarray(-(squares + volume) / 2)
