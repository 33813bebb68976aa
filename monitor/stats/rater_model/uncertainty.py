"""Standard errors of severity and consistency."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from monitor.ratings import Floats, Ints
from monitor.stats.rater_model.design import Design, totals
from monitor.stats.rater_model.information import find_blocks
from monitor.stats.rater_model.likelihood import CONSISTENCY, CUT
from monitor.stats.rater_model.pooling import Prior


@dataclass(frozen=True)
class StandardErrors:
    cell_severity: Floats
    rater_severity: Floats
    rater_consistency: Floats  # as Fisher's z


def standard_errors(design: Design, prior: Prior, information: csr_array) -> StandardErrors:
    """From the normal approximation to the posterior."""
    width = len(prior.mean)
    panel_share = 1 / design.panel
    own_share = design.ratings / np.bincount(design.rater, design.ratings)[design.rater]
    by_cell, by_rater = np.zeros(len(design.rater)), np.zeros((2, design.rater.max() + 1))
    for cells, covariance in _covariances(design, prior, information):
        raters = np.unique(design.rater[cells])
        from_panel = np.eye(len(cells)) - _same(design.stratum[cells]) * panel_share[cells]
        over_rater = (raters[:, None] == design.rater[cells]) * own_share[cells]
        of_cuts, of_consistency = (covariance[k::width, k::width] for k in (CUT, CONSISTENCY))
        by_cell[cells] = _variance(from_panel, of_cuts)
        by_rater[0, raters] += _variance(over_rater @ from_panel, of_cuts)
        by_rater[1, raters] += _variance(over_rater, of_consistency)
    return StandardErrors(np.sqrt(by_cell), *np.sqrt(by_rater[:, np.unique(design.rater)]))


def _variance(contrasts: Floats, covariance: Floats) -> Floats:
    return np.asarray((contrasts @ covariance * contrasts).sum(axis=1).clip(min=0))


def _covariances(
    design: Design, prior: Prior, information: csr_array
) -> Iterator[tuple[Ints, Floats]]:
    width, block = len(prior.mean), find_blocks(design)
    passed_up = prior.passed_up(information.diagonal().reshape(-1, width))
    passed_up /= 1 + totals(design.rater, passed_up)[design.rater] * prior.of_raters
    everyone = totals(design.stratum, passed_up)
    for cells in np.split(np.argsort(block, kind="stable"), np.bincount(block).cumsum()[:-1]):
        stratum = design.stratum[cells]
        elsewhere = everyone[stratum] - _same(stratum) @ passed_up[cells]
        of_strata = 1 / (1 / prior.of_strata + elsewhere)
        before = (
            np.kron(_same(stratum), np.eye(width)) * of_strata.ravel()
            + np.kron(_same(design.rater[cells]), np.diag(prior.of_raters))
            + np.diag(np.tile(prior.of_cells, len(stratum)))
        )
        span = (cells[:, None] * width + np.arange(width)).ravel()
        gained = information[span][:, span].toarray()
        yield cells, np.linalg.solve(np.eye(len(before)) + before @ gained, before)


def _same(codes: Ints) -> Floats:
    return np.asarray(codes[:, None] == codes, dtype=float)
