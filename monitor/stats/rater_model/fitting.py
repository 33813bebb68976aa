"""Finding the posterior mode."""

from dataclasses import dataclass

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
    """L-BFGS, in coordinates that make each step about one standard error.

    A cell with few ratings moves along with its rater and stratum, and a full one does not.
    Without that, either the sparse or the dense logs would take hundreds of steps.
    """
    follows = 1 / (1 + precision * prior.of_cells)
    passed_up = prior.passed_up(precision)
    unit = np.concatenate(
        [
            precision + 1 / prior.of_cells,
            totals(design.rater, passed_up) + 1 / prior.of_raters,
            totals(design.stratum, passed_up) + 1 / prior.of_strata,
        ]
    ) ** (-0.5)
    layers = np.cumsum([len(start.cells), len(start.raters)])
    freedom = prior.freedom(design, precision)[:, CUT]
    known = known_from_others(design, start.cells)

    def move(steps: Floats) -> _Point:
        cells, raters, strata = np.split(steps.reshape(unit.shape) * unit, layers)
        cells = cells + follows * (raters[design.rater] + strata[design.stratum])
        return _Point(start.cells + cells, start.raters + raters, start.strata + strata)

    def loss(steps: Floats) -> tuple[float, Floats]:
        at = move(steps)
        value, gradient = log_likelihood(design, Curves(at.cells, design.levels.pivot, grid))
        charge, its_slope = charge_for_cuts(at.cells[:, CONSISTENCY], known)
        value -= float(freedom @ charge)
        gradient[:, CONSISTENCY] -= freedom * its_slope
        own = at.cells - at.raters[design.rater] - at.strata[design.stratum]
        distances = np.concatenate([own, at.raters, at.strata - prior.mean])
        pulls = np.concatenate(
            [
                own / prior.of_cells,
                at.raters / prior.of_raters,
                (at.strata - prior.mean) / prior.of_strata,
            ]
        )
        on_cells = pulls[: len(own)]
        upward = follows * (on_cells - gradient) - on_cells
        pushes = [-gradient, totals(design.rater, upward), totals(design.stratum, upward)]
        slope = (pulls + np.concatenate(pushes)) * unit
        return float((distances * pulls).sum() / 2 - value), slope.ravel()

    found = minimize(
        loss,
        np.zeros(unit.size),
        jac=True,
        method="L-BFGS-B",
        options={"gtol": tolerance, "ftol": 0.0, "maxiter": _MOST_STEPS},
    )
    return move(found.x)
