"""How sharply an item's ratings pin down its strength, and what follows for the fit."""

import numpy as np

from monitor.ratings import Floats
from monitor.stats.rater_model.design import Design
from monitor.stats.rater_model.likelihood import CONSISTENCY, Grid

_KEPT_IN_A_LABEL = 2 / np.pi  # of the information in a normal value, when it is cut in two


def grid_for(design: Design, parameters: Floats) -> Grid:
    """Nodes close enough to follow a typical item's posterior, which narrows with its ratings."""
    per_item = design.ratings.sum() / len(design.items)
    posterior_spread = 1 / np.sqrt(1 + per_item * _signal_to_noise(design, parameters))
    return Grid.spaced(float(np.clip(1.5 * posterior_spread, 0.1, 0.65)))


def known_from_others(design: Design, parameters: Floats) -> float:
    """Roughly, the share of an item's variance that its other raters' answers reveal."""
    others = design.ratings.sum() / len(design.items) - 1
    sharpness = others * _KEPT_IN_A_LABEL * _signal_to_noise(design, parameters)
    return float(sharpness / (1 + sharpness))


def _signal_to_noise(design: Design, parameters: Floats) -> float:
    by_cell = np.sinh(parameters[:, CONSISTENCY].clip(-3, 3)) ** 2
    return float(np.average(by_cell, weights=design.ratings))


def charge_for_cuts(fisher_z: Floats, known: float) -> tuple[Floats, Floats]:
    """Laplace's term for integrating a cut out, and its slope by consistency.

    The less noisy a rater, the narrower the range of cuts that fits them. The joint mode ignores
    that, and in a crowd it would shrink every cut and drive consistency to 1.
    """
    consistency = np.tanh(fisher_z)
    unexplained = 1 - known * consistency**2
    return -np.log(unexplained) / 2, known * consistency * (1 - consistency**2) / unexplained
