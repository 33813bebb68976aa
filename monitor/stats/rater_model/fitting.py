"""Finding the posterior mode."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import ndtri

from monitor.ratings import Floats
from monitor.stats.rater_model.design import Design, totals
from monitor.stats.rater_model.information import find_information
from monitor.stats.rater_model.likelihood import (
    CONSISTENCY,
    CUT,
    GAPS,
    Curves,
    Grid,
    log_likelihood,
)
from monitor.stats.rater_model.pooling import Prior, by_parameter, chance_of_equal_cuts
from monitor.stats.rater_model.sharpness import charge_for_cuts, grid_for, known_from_others

# How near the mode each round stops, in standard errors. The prior is learnt between rounds.
_TOLERANCES = (0.5, 0.1, 0.05, 0.01)
_MOST_STEPS = 100


@dataclass(frozen=True)
class Fit:
    curves: Curves
    prior: Prior
    information: csr_array
    p_equal_cuts: float  # a test of all raters having one pivot cut on each stratum


@dataclass(frozen=True)
class _Point:
    """Values of the prior's three layers, each [member, parameter]."""

    cells: Floats
    raters: Floats
    strata: Floats


def fit(design: Design) -> Fit:
    prior = Prior.wide(design)
    point = _first_guess(design, prior)
    precision = design.ratings[:, None] * by_parameter(design, cut=0.6, consistency=0.2, gap=0.3)
    for tolerance in _TOLERANCES:
        grid = grid_for(design, point.cells)
        point = _climb(design, prior, grid, point, precision, tolerance)
        curves = Curves(point.cells, design.levels.pivot, grid)
        information = find_information(design, curves)
        precision = information.diagonal().reshape(point.cells.shape)
        unpooled = point.cells + log_likelihood(design, curves)[1] / precision
        offsets = (unpooled - point.strata[design.stratum])[:, CUT]
        if tolerance != _TOLERANCES[-1]:
            prior = prior.learn(design, offsets, precision[:, CUT])
    return Fit(curves, prior, information, chance_of_equal_cuts(design, offsets, precision[:, CUT]))


def _first_guess(design: Design, prior: Prior) -> _Point:
    """The cuts that give each cell's own rates, smoothed towards its stratum's."""
    by_type = totals(design.stratum, design.counts) + 0.5
    usual = by_type / by_type.sum(axis=1, keepdims=True)

    def parameters(counts: Floats) -> Floats:
        cuts = ndtri(counts.cumsum(axis=1)[:, :-1] / counts.sum(axis=1, keepdims=True))
        guess = np.tile(prior.mean, (len(counts), 1))
        guess[:, CUT], guess[:, GAPS] = cuts[:, design.levels.pivot], np.log(np.diff(cuts))
        return guess

    cells = parameters(design.counts + 20 * usual[design.stratum])
    return _Point(cells, np.zeros((design.rater.max() + 1, len(prior.mean))), parameters(usual))


def _climb(
    design: Design, prior: Prior, grid: Grid, start: _Point, precision: Floats, tolerance: float
) -> _Point:
    steps = _Steps.scaled(design, prior, start, precision)
    freedom = prior.freedom(design, precision)[:, CUT]
    known = known_from_others(design, start.cells)

    def loss(taken: Floats) -> tuple[float, Floats]:
        at = steps.lead_to(taken)
        likelihood, rise = log_likelihood(design, Curves(at.cells, design.levels.pivot, grid))
        charge, charge_slope = charge_for_cuts(at.cells[:, CONSISTENCY], known)
        rise[:, CONSISTENCY] -= freedom * charge_slope
        penalty, slope = _prior_penalty(design, prior, at)
        total = penalty + float(freedom @ charge) - likelihood
        return total, steps.slope(replace(slope, cells=slope.cells - rise))

    found = minimize(
        loss,
        np.zeros(steps.unit.size),
        jac=True,
        method="L-BFGS-B",
        options={"gtol": tolerance, "ftol": 0.0, "maxiter": _MOST_STEPS},
    )
    return steps.lead_to(found.x)


def _prior_penalty(design: Design, prior: Prior, at: _Point) -> tuple[float, _Point]:
    """Minus the log prior, up to a constant, and its slope."""
    own = at.cells - at.raters[design.rater] - at.strata[design.stratum]
    from_mean = at.strata - prior.mean
    cells, raters = own / prior.of_cells, at.raters / prior.of_raters
    strata = from_mean / prior.of_strata
    squares = (own * cells).sum() + (at.raters * raters).sum() + (from_mean * strata).sum()
    slope = _Point(
        cells, raters - totals(design.rater, cells), strata - totals(design.stratum, cells)
    )
    return float(squares / 2), slope


@dataclass(frozen=True)
class _Steps:
    """The optimiser's coordinates, in which a step is about one standard error.

    A cell with few ratings moves along with its rater and stratum, and a full one does not.
    Without that, either the sparse or the dense logs would take hundreds of steps.
    """

    design: Design
    start: _Point
    unit: Floats  # of cells, then raters, then strata
    follows: Floats  # by cell

    @classmethod
    def scaled(cls, design: Design, prior: Prior, start: _Point, precision: Floats) -> Self:
        passed_up = prior.passed_up(precision)
        by_layer = [
            precision + 1 / prior.of_cells,
            totals(design.rater, passed_up) + 1 / prior.of_raters,
            totals(design.stratum, passed_up) + 1 / prior.of_strata,
        ]
        follows = 1 / (1 + precision * prior.of_cells)
        return cls(design, start, np.concatenate(by_layer) ** -0.5, follows)

    def lead_to(self, taken: Floats) -> _Point:
        design, start = self.design, self.start
        layers = np.cumsum([len(start.cells), len(start.raters)])
        cells, raters, strata = np.split(taken.reshape(self.unit.shape) * self.unit, layers)
        cells = cells + self.follows * (raters[design.rater] + strata[design.stratum])
        return _Point(start.cells + cells, start.raters + raters, start.strata + strata)

    def slope(self, by_point: _Point) -> Floats:
        """A slope by the point's values, as a slope by these coordinates."""
        carried = self.follows * by_point.cells
        raters = by_point.raters + totals(self.design.rater, carried)
        strata = by_point.strata + totals(self.design.stratum, carried)
        return (np.concatenate([by_point.cells, raters, strata]) * self.unit).ravel()
