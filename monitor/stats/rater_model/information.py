"""How much the ratings say about the parameters, and the intervals that follow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.special import ndtr

from monitor.ratings import Floats, Ints
from monitor.stats.rater_model.design import Batch, Design, totals
from monitor.stats.rater_model.likelihood import (
    CONSISTENCY,
    CUT,
    Curves,
    level_chances,
    normal_density,
)
from monitor.stats.rater_model.pooling import Prior

# Raters are taken in blocks of about this many parameters, each given the other blocks. A small
# panel is one block. In a large one, any two raters' estimates have little bearing on each other.
_BLOCK = 250
_FEW_RATINGS = 10
_ITEMS_PER_PARAMETER = 10  # with fewer, chance likenesses between scores would widen the intervals


@dataclass(frozen=True)
class Errors:
    """Standard errors."""

    cell_severity: Floats
    rater_severity: Floats
    rater_consistency: Floats  # as Fisher's z


def find_information(design: Design, curves: Curves) -> csr_array:
    """The outer product of the items' scores, within blocks. Rows run over cells' parameters."""
    block = _blocks(design)
    information = csr_array((curves.parameters.size,) * 2)
    for batch in design.batches:
        scores = _pattern_scores(batch, curves, block)
        information += scores.T @ scores
    # A few scores are a poor guide to their own variance, so small cells go by the usual one.
    in_rates, own = _information_in_rates(design, curves), information.diagonal()
    gain = (own.reshape(in_rates.shape) - in_rates).sum(axis=0) / max(design.shared.sum(), 1)
    usual = (in_rates + np.outer(design.shared, gain.clip(min=0))).ravel()
    trust = np.repeat(design.ratings**2 / (design.ratings**2 + _FEW_RATINGS**2), in_rates.shape[1])
    # A rater who never varies has scores near zero, although their rate is well known.
    added = np.maximum((1 - trust) * usual, in_rates.ravel() - trust * own).clip(min=1e-9)
    scale = diags_array(np.sqrt(trust))
    return csr_array(scale @ information @ scale + diags_array(added))


def standard_errors(design: Design, prior: Prior, information: csr_array) -> Errors:
    """From the normal approximation to the posterior."""
    width = len(prior.mean)
    panel_share = 1 / design.panel
    own_share = design.ratings / np.bincount(design.rater, design.ratings)[design.rater]
    variances = np.zeros((3, len(design.rater)))
    for cells, covariance in _covariances(design, prior, information):
        from_panel = (
            np.eye(len(own_share[cells])) - _same(design.task_type[cells]) * panel_share[cells]
        )
        over_rater = _same(design.rater[cells]) * own_share[cells]
        contrasts = [(from_panel, CUT), (over_rater @ from_panel, CUT), (over_rater, CONSISTENCY)]
        for row, (contrast, which) in enumerate(contrasts):
            part = covariance[which::width, which::width]
            variances[row, cells] = (contrast @ part * contrast).sum(axis=1)
    errors = np.sqrt(variances.clip(min=0))
    first_cells = np.unique(design.rater, return_index=True)[1]
    return Errors(errors[0], errors[1, first_cells], errors[2, first_cells])


def _covariances(
    design: Design, prior: Prior, information: csr_array
) -> Iterator[tuple[slice, Floats]]:
    width, block = len(prior.mean), _blocks(design)
    passed_up = prior.passed_up(information.diagonal().reshape(-1, width))
    passed_up /= 1 + totals(design.rater, passed_up)[design.rater] * prior.of_raters
    everyone = totals(design.task_type, passed_up)
    edges = [*np.unique(block, return_index=True)[1], len(block)]
    for cells in map(slice, edges, edges[1:]):
        task_type = design.task_type[cells]
        elsewhere = everyone[task_type] - _same(task_type) @ passed_up[cells]
        of_task_types = 1 / (1 / prior.of_task_types + elsewhere)
        before = (
            np.kron(_same(task_type), np.eye(width)) * of_task_types.ravel()
            + np.kron(_same(design.rater[cells]), np.diag(prior.of_raters))
            + np.diag(np.tile(prior.of_cells, len(task_type)))
        )
        span = np.arange(cells.start * width, cells.stop * width)
        gained = information[span][:, span].toarray()
        yield cells, np.linalg.solve(np.eye(len(before)) + before @ gained, before)


def _pattern_scores(batch: Batch, curves: Curves, block: Ints) -> csr_array:
    """A row for each pattern's share of each block, so that products stay within blocks."""
    cells, levels, nodes = curves.chances.shape
    width = curves.parameters.shape[1]
    answer = batch.answers.indices
    pattern = np.repeat(np.arange(len(batch.items)), batch.sizes)
    posterior = (curves.posterior(batch)[0] * np.sqrt(batch.items)[:, None])[pattern]
    values = np.zeros((len(answer), width))
    for score, slopes in zip(curves.scores, curves.score_slopes, strict=True):
        expected = np.einsum("an,an->a", score.reshape(-1, nodes)[answer], posterior)
        values += expected[:, None] * slopes.reshape(-1, width)[answer]
    cell = answer // levels
    starts = np.flatnonzero(np.diff(pattern * cells + block[cell], prepend=-1, append=-1))
    columns = cell[:, None] * width + np.arange(width)
    shape = (len(starts) - 1, cells * width)
    return csr_array((values.ravel(), columns.ravel(), starts * width), shape)


def _information_in_rates(design: Design, curves: Curves) -> Floats:
    """What each cell's answers would tell with no colleague's beside them: a lower bound."""
    moved = normal_density(curves.cuts)[:, :, None] * curves.cut_slopes
    changes = np.diff(moved, axis=1, prepend=0, append=0)
    rates = level_chances(ndtr(-curves.cuts)).clip(min=1e-9)
    return np.asarray(design.ratings[:, None] * (changes**2 / rates[:, :, None]).sum(axis=1))


def _blocks(design: Design) -> Ints:
    """Each cell's block. A rater's cells stay together."""
    first_cell = np.searchsorted(design.rater, design.rater)
    parameters = min(_BLOCK, len(design.items) // _ITEMS_PER_PARAMETER)
    size = max(parameters // len(design.levels.names), 4 * len(np.unique(design.task_type)))
    return first_cell // size


def _same(codes: Ints) -> Floats:
    return np.asarray(codes[:, None] == codes, dtype=float)
