"""The chance of each answer, and of each item's answers with its strength integrated out.

A cell's parameters are a row: its pivot cut, the Fisher z of its consistency, and then the
logarithm of each gap between its neighbouring cuts. Cuts are on the scale of what the rater
perceives, which is standard normal, so they fix the rater's rates whatever the consistency.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr

from monitor.ratings import Floats
from monitor.stats.rater_model.design import Batch, Design

CUT, CONSISTENCY, GAPS = 0, 1, slice(2, None)

_REACH = 4.0  # standard deviations of item strength
_SLIP = 1e-6  # no answer is impossible
_LARGEST = 6.0  # keeps a wild trial step of the optimiser from overflowing


@dataclass(frozen=True)
class Grid:
    """Item strengths to sum over, with their standard normal weights."""

    nodes: Floats
    weights: Floats

    @classmethod
    def spaced(cls, step: float) -> Self:
        nodes = np.linspace(-_REACH, _REACH, 2 * int(np.ceil(_REACH / step)) + 1)
        density = np.exp(-(nodes**2) / 2)
        return cls(nodes, density / density.sum())

    @property
    def step(self) -> float:
        return float(self.nodes[1] - self.nodes[0])


@dataclass(frozen=True)
class Curves:
    """How each cell answers an item of each strength on the grid."""

    parameters: Floats  # [cell, parameter]
    pivot: int
    grid: Grid

    @cached_property
    def cuts(self) -> Floats:
        """[cell, cut]"""
        return np.asarray(self.parameters[:, [CUT]] + self._signed_gaps.sum(axis=2))

    @cached_property
    def cut_slopes(self) -> Floats:
        """[cell, cut, parameter]: the derivatives of the cuts."""
        ones = np.ones((*self.cuts.shape, 1))
        return np.concatenate([ones, 0 * ones, self._signed_gaps], axis=2)

    @cached_property
    def chances(self) -> Floats:
        """[cell, level, node]"""
        return level_chances(ndtr(self._margin)) + _SLIP

    @cached_property
    def scores(self) -> Floats:
        """[3, cell, level, node]: log chance's slope by lower cut, upper cut, consistency."""
        density = normal_density(self._margin)
        by_cut = _pad(density * np.cosh(self._fisher_z), 0, 0)
        by_consistency = density * (
            np.cosh(self._fisher_z) * self.grid.nodes
            - np.sinh(self._fisher_z) * self.cuts[:, :, None]
        )
        changes = [-by_cut[:, :-1], by_cut[:, 1:], -np.diff(_pad(by_consistency, 0, 0), axis=1)]
        return np.asarray(np.stack(changes) / self.chances)

    @cached_property
    def score_slopes(self) -> Floats:
        """[3, cell, level, parameter]: turns the three scores into derivatives by parameter."""
        by_cut = _pad(self.cut_slopes, 0, 0)
        by_consistency = np.zeros_like(by_cut[:, 1:])
        by_consistency[:, :, CONSISTENCY] = 1
        return np.stack([by_cut[:, :-1], by_cut[:, 1:], by_consistency])

    def posterior(self, batch: Batch) -> tuple[Floats, Floats]:
        """Each pattern's distribution of strength, [pattern, node], and its log likelihood."""
        joint = batch.answers @ self._log_chances
        peak = np.zeros(len(joint))
        peak[batch.crowded] = joint[batch.crowded].max(axis=1)
        joint[batch.crowded] -= peak[batch.crowded, None]
        np.exp(joint, out=joint)
        joint *= self.grid.weights
        total = np.einsum("pn->p", joint)
        joint *= 1 / total[:, None]
        return joint, np.log(total) + peak

    @cached_property
    def _log_chances(self) -> Floats:
        return np.log(self.chances).reshape(-1, len(self.grid.nodes))

    @cached_property
    def _fisher_z(self) -> Floats:
        return self.parameters[:, CONSISTENCY, None, None].clip(-_LARGEST, _LARGEST)

    @cached_property
    def _margin(self) -> Floats:
        """[cell, cut, node]: how far the item is above the cut, in units of the rater's noise."""
        signal = np.sinh(self._fisher_z) * self.grid.nodes
        return np.asarray(signal - np.cosh(self._fisher_z) * self.cuts[:, :, None])

    @cached_property
    def _signed_gaps(self) -> Floats:
        """[cell, cut, gap]: the gaps that lie between the pivot and each cut."""
        gaps = np.exp(self.parameters[:, GAPS].clip(max=_LARGEST))
        gap, cut = np.arange(gaps.shape[1]), np.arange(gaps.shape[1] + 1)[:, None]
        return np.asarray(gaps[:, None, :] * ((gap < cut) * 1.0 - (gap < self.pivot)))


def log_likelihood(design: Design, curves: Curves) -> tuple[float, Floats]:
    """The marginal log likelihood, and its gradient by Fisher's identity."""
    total, expected = 0.0, np.zeros(curves.chances.shape)
    for batch in design.batches:
        posterior, by_pattern = curves.posterior(batch)
        total += float(by_pattern @ batch.items)
        posterior *= batch.items[:, None]
        expected += (batch.answers.T @ posterior).reshape(expected.shape)
    scores = np.einsum("scln,cln->scl", curves.scores, expected)
    return total, np.einsum("scl,sclp->cp", scores, curves.score_slopes)


def level_chances(above: Floats) -> Floats:
    """From the chance of being above each cut to the chance of each level, along axis 1."""
    return -np.diff(_pad(above, 1, 0), axis=1)


def normal_density(values: Floats) -> Floats:
    return np.asarray(np.exp(-(values**2) / 2) / np.sqrt(2 * np.pi))


def _pad(by_cut: Floats, first: float, last: float) -> Floats:
    edge = np.ones_like(by_cut[:, :1])
    return np.concatenate([first * edge, by_cut, last * edge], axis=1)
