"""What a fitted model says of each rater and each item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from monitor.ratings import Bools, Codebook, Floats, Ints, Ratings
from monitor.stats.intervals import Z95, Estimate
from monitor.stats.rater_model.design import Design, lay_out
from monitor.stats.rater_model.fitting import Fit, fit
from monitor.stats.rater_model.levels import obstacle
from monitor.stats.rater_model.likelihood import CONSISTENCY, CUT, Curves, Grid, level_chances
from monitor.stats.rater_model.uncertainty import StandardErrors, standard_errors


@dataclass(frozen=True)
class RaterTraits:
    rater: str
    ratings: int
    severity: Estimate | None  # above 0 is stricter than the panel; None with nobody to compare
    consistency: Estimate | None  # 1 is no noise and 0 is guessing; None with no shared items
    rate: float  # answers above the pivot cut, on typical items of the rater's task types
    panel_rate: float  # the same for a rater with the panel's mean severity


@dataclass(frozen=True)
class TaskSeverity:
    """One rater on one task type."""

    rater: str
    task_type: str
    ratings: int
    severity: Estimate | None
    rate: float
    panel_rate: float


@dataclass(frozen=True)
class AdjustedLabels:
    """What a rater with the panel's mean thresholds and no noise would answer, by item."""

    items: Ints  # codes, ascending
    level: Ints  # indexes `names`: the median level
    probability: Floats  # of that level
    above_pivot: Floats  # the probability of present, where labels have that meaning
    names: tuple[str, ...]


@dataclass(frozen=True)
class RaterModel:
    codebook: Codebook
    design: Design
    fit: Fit

    @cached_property
    def errors(self) -> StandardErrors:
        return standard_errors(self.design, self.fit.prior, self.fit.information)

    @cached_property
    def raters(self) -> tuple[RaterTraits, ...]:
        return _by_rater(self.codebook, self.design, self.fit.curves, self.errors)

    @cached_property
    def by_task_type(self) -> tuple[TaskSeverity, ...]:
        return _by_cell(self.codebook, self.design, self.fit.curves, self.errors)

    @property
    def rate_of(self) -> str:
        """What the rates count: 'present', 'cat' or '4 or higher'."""
        levels = self.design.levels
        lowest, *higher = levels.names[levels.pivot + 1 :]
        return "present" if levels.pivot_is_present else lowest + " or higher" * bool(higher)

    def adjusted_labels(self) -> AdjustedLabels:
        design, levels = self.design, self.design.levels
        above = self._chance_above_panel_cuts()[design.pattern]
        level = (above > 0.5).sum(axis=1)
        probability = level_chances(above)[np.arange(len(above)), level]
        return AdjustedLabels(
            design.items, level, probability, above[:, levels.pivot], levels.names
        )

    def _chance_above_panel_cuts(self) -> Floats:
        """[pattern, cut]"""
        fitted, width = self.fit.curves, len(self.design.levels.names)
        grid = Grid.spaced(min(fitted.grid.step, 0.2))
        curves = Curves(fitted.parameters, fitted.pivot, grid)
        panel_cuts = np.repeat(self.design.panel_mean(curves.cuts), width, axis=0)
        parts = []
        for batch in self.design.batches:
            cuts = batch.answers @ panel_cuts / batch.sizes[:, None]
            share_above = ((grid.nodes - cuts[:, :, None]) / grid.step + 0.5).clip(0, 1)
            parts.append(np.einsum("pcn,pn->pc", share_above, curves.posterior(batch)[0]))
        return np.concatenate(parts).clip(0, 1)


def fit_rater_model(ratings: Ratings) -> RaterModel | None:
    """The model of the standing ratings, or None where `obstacle` names a reason."""
    ratings = ratings.standing
    if obstacle(ratings):
        return None
    design = lay_out(ratings)
    return RaterModel(ratings.codebook, design, fit(design))


def _by_cell(
    codebook: Codebook, design: Design, curves: Curves, errors: StandardErrors
) -> tuple[TaskSeverity, ...]:
    severity, rate, panel_rate = _against_panel(design, curves)
    return tuple(
        TaskSeverity(
            rater=codebook.raters[design.rater[cell]],
            task_type=codebook.task_types[design.task_type[cell]],
            ratings=int(design.ratings[cell]),
            severity=_around(severity[cell], error) if design.panel[cell] > 1 else None,
            rate=float(rate[cell]),
            panel_rate=float(panel_rate[cell]),
        )
        for cell, error in enumerate(errors.cell_severity)
    )


def _by_rater(
    codebook: Codebook, design: Design, curves: Curves, errors: StandardErrors
) -> tuple[RaterTraits, ...]:
    """Means over each rater's task types, weighted by their own ratings."""
    codes, first_cells = np.unique(design.rater, return_index=True)
    counts = np.add.reduceat(design.ratings, first_cells)

    def mean(by_cell: Floats | Bools) -> Floats:
        return np.asarray(np.add.reduceat(design.ratings * by_cell, first_cells) / counts)

    severity, rate, panel_rate = map(mean, _against_panel(design, curves))
    fisher_z = mean(curves.parameters[:, CONSISTENCY])
    compared, shared = mean(design.panel > 1), mean(design.shared)
    return tuple(
        RaterTraits(
            rater=codebook.raters[code],
            ratings=int(counts[at]),
            severity=_around(severity[at], errors.rater_severity[at]) if compared[at] else None,
            consistency=(
                _correlation(fisher_z[at], errors.rater_consistency[at]) if shared[at] else None
            ),
            rate=float(rate[at]),
            panel_rate=float(panel_rate[at]),
        )
        for at, code in enumerate(codes)
    )


def _against_panel(design: Design, curves: Curves) -> tuple[Floats, Floats, Floats]:
    """Each cell's severity, its rate, and the panel's rate."""
    cut = curves.parameters[:, CUT]
    panel_cut = design.panel_mean(cut)
    return cut - panel_cut, ndtr(-cut), ndtr(-panel_cut)


def _around(value: float, error: float) -> Estimate:
    return Estimate(float(value), float(value - Z95 * error), float(value + Z95 * error))


def _correlation(fisher_z: float, error: float) -> Estimate:
    return Estimate(*np.tanh(fisher_z + Z95 * error * np.array([0, -1, 1])).tolist())
