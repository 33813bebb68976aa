"""How much the ratings say about the parameters."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.special import ndtr

from monitor.ratings import Floats, Ints
from monitor.stats.rater_model.design import Batch, Design
from monitor.stats.rater_model.likelihood import Curves, level_chances, normal_density

# Raters are taken in blocks of about this many parameters, each given the other blocks. A small
# panel is one block. In a large one, any two raters' estimates have little bearing on each other.
_BLOCK = 250
_BLOCK_STRATA = 12
_ITEMS_PER_PARAMETER = 10  # with fewer, chance likenesses between scores would widen the intervals

_FEW_RATINGS = 10


def find_information(design: Design, curves: Curves) -> csr_array:
    """The outer product of the items' scores, within blocks. Rows run over cells' parameters."""
    block = find_blocks(design)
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


def find_blocks(design: Design) -> Ints:
    """Each cell's block: some raters on some strata."""
    group = design.stratum // _BLOCK_STRATA
    rater_in_group = group.astype(np.int64) * (design.rater.max() + 1) + design.rater
    ordered = np.sort(rater_in_group)
    cells_before = np.searchsorted(ordered, rater_in_group) - np.searchsorted(np.sort(group), group)
    parameters = min(_BLOCK, len(design.items) // _ITEMS_PER_PARAMETER)
    strata = min(len(np.unique(design.stratum)), _BLOCK_STRATA)
    size = max(parameters // len(design.levels.names), 4 * strata)
    return np.unique(group * len(ordered) + cells_before // size, return_inverse=True)[1]
