"""The evidence that each test needs, and the tests that have it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Floats, Ints
from monitor.rules.panel.stretches import Stretches
from monitor.stats.sequential import mixture_boundary

# The bounds treat overlapping pools and stretches as separate chances to err, and so would spend
# only a small part of the budget. These factors, set by simulation, give some of it back.
WHOLE_SLACK = 4
LATER_SLACK = 22
DRIFT_SLACK = 4  # on top of that, since two tests must both pass


@dataclass(frozen=True)
class Suspect:
    """The test that most exceeds its hurdle, for one rater or group at one look."""

    look: int
    stretch: int
    aspect: int
    pool: int
    unit: int  # the rater or group

    @property
    def test(self) -> tuple[int, int, int]:
        return self.stretch, self.aspect, self.pool

    @property
    def at(self) -> tuple[int, int, int, int]:
        return *self.test, self.unit

    @property
    def on_every_aspect(self) -> tuple[int, slice, int, int]:
        return self.stretch, slice(None), self.pool, self.unit


def hurdles(stretches: Stretches, budget: Floats | float, rivals: Ints) -> Floats:
    """In nats, as [stretch, aspect, pool, 1], for a test in both directions."""
    slack = np.where(stretches.start == 0, WHOLE_SLACK, LATER_SLACK)
    share = slack * stretches.share / np.maximum(rivals, 1)
    allowed = np.clip(budget * share[:, None, None, None], 1e-300, 0.5)
    is_whole, looks = (each[:, None, None, None] for each in (stretches.start == 0, stretches.end))
    needed: Floats = np.where(
        is_whole, mixture_boundary(looks * 1.0, allowed) ** 2 / 2, -np.log(allowed / 2)
    )
    return needed


def suspects(stretches: Stretches, evidence: Floats, needed: Floats) -> Iterator[Suspect]:
    """In order of look, and within a look the strongest first."""
    if not len(passed := np.flatnonzero(evidence > needed)):
        return
    found = np.unravel_index(passed, evidence.shape)
    excess = (evidence[found] - np.broadcast_to(needed, evidence.shape)[found]).round(6)
    looks = stretches.end[found[0]]
    order = np.lexsort((-excess, looks))
    _, best = np.unique((looks * evidence.shape[-1] + found[-1])[order], return_index=True)
    for row in np.column_stack([looks, *found])[order[np.sort(best)]].tolist():
        yield Suspect(*row)
