"""How much raters would disagree with no noise, and how much with the same thresholds.

Disagreement is alpha's: on present or not where labels have that meaning, and else the squared
distance between ranks. The two what-ifs do not add up to the whole, since noise and a gap in
thresholds can each be enough to split the same pair of answers.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Floats
from monitor.stats.intervals import ratio
from monitor.stats.rater_model.design import Design
from monitor.stats.rater_model.likelihood import CONSISTENCY, Curves, Grid
from monitor.stats.rater_model.model import RaterModel

_FINE_STEP = 0.05  # without noise, an answer is a step function of the item's strength


@dataclass(frozen=True)
class WhatIf:
    """The share of the disagreement that each cause would produce alone. NaN with none to share."""

    threshold_share: float  # raters with these thresholds and no noise
    noise_share: float  # raters with this noise and the panel's mean thresholds

    def aligned(self, alpha: float) -> float:
        return 1 - (1 - alpha) * self.noise_share


def what_if(models: Iterable[RaterModel]) -> tuple[WhatIf, dict[int, WhatIf]]:
    """For all shared items, and for each task type by code.

    Give the one model, or one for each unordered label: nominal disagreement is their sum.
    """
    sums = np.stack([_scenarios(model) for model in models], axis=-1)
    by_type = {code: _compare(sums[:, :, code]) for code in range(sums.shape[2])}
    return _compare(sums.sum(axis=2)), by_type


def _scenarios(model: RaterModel) -> Floats:
    """[kind of sum, as fitted | aligned | noiseless, task type]"""
    design, fitted = model.design, model.fit.curves
    aligned = design.panel_mean(fitted.parameters)
    aligned[:, CONSISTENCY] = fitted.parameters[:, CONSISTENCY]
    # What is unknown of a threshold stays in as blur: shrunken estimates alone are too alike.
    noiseless = fitted.parameters.copy()
    noiseless[:, CONSISTENCY] = np.arcsinh(1 / model.errors.cell_severity.clip(min=1e-9))
    scenarios = (
        fitted,
        Curves(aligned, fitted.pivot, fitted.grid),
        Curves(noiseless, fitted.pivot, Grid.spaced(_FINE_STEP)),
    )
    return np.stack([_sums(design, curves) for curves in scenarios], axis=1)


def _compare(sums: Floats) -> WhatIf:
    """From sums by [kind of sum, scenario, model]."""
    count, total, squares, distance = sums
    observed, by_chance = distance.sum(axis=1), (squares - ratio(total**2, count)).sum(axis=1)
    shortfall = ratio(observed, by_chance)
    return WhatIf(
        threshold_share=float(ratio(observed[2], observed[0]).clip(0, 1)),
        noise_share=float(ratio(shortfall[1], shortfall[0]).clip(0, 1)),
    )


def _sums(design: Design, curves: Curves) -> Floats:
    """By task type, over paired ratings: count, score, its square, and distance to the others.

    One batch is a sample of tens of thousands of items, which is plenty for two decimals.
    """
    batch, width = design.batches[0], len(design.levels.names)
    paired = batch.sizes > 1
    answers, size = batch.answers[np.flatnonzero(paired)], batch.sizes[paired]
    score = _level_scores(design)
    mean, square = (np.einsum("cln,l->cn", curves.chances, each) for each in (score, score**2))

    def over_ratings(by_cell: Floats) -> Floats:
        return np.asarray(answers @ np.repeat(by_cell, width, axis=0))

    weights = curves.grid.weights
    squares = over_ratings(square @ weights)
    products = over_ratings(mean) ** 2 @ weights - over_ratings(mean**2 @ weights)
    sums = (size, over_ratings(mean @ weights), squares, squares - products / (size - 1))
    task_type = design.task_type[answers.indices[answers.indptr[:-1]] // width]
    types = design.task_type.max() + 1
    return np.array([np.bincount(task_type, each * batch.items[paired], types) for each in sums])


def _level_scores(design: Design) -> Floats:
    shares = design.counts.sum(axis=0) / design.counts.sum()
    if design.levels.pivot_is_present:
        return (np.arange(len(shares)) > design.levels.pivot).astype(float)
    return np.asarray(shares.cumsum() - shares / 2)
