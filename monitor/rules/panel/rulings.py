"""What a look at the panel can decide: to open a case, or to close one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from monitor.findings import Size
from monitor.ratings import Bools, Floats
from monitor.rules.panel.cases import Case
from monitor.rules.panel.stretches import Stretches

_NEW_WORK = 0.8  # ratings for each item compared


@dataclass(frozen=True)
class Charge:
    """A case to open, and what to tell the lead."""

    case: Case
    stretch: Stretches  # the one that showed it
    diagnosis: str
    summary: str
    next_step: str
    size: Size

    @property
    def look(self) -> int:
        return self.case.look


@dataclass(frozen=True)
class Acquittal:
    case: Case
    look: int


def recovery_z(case: Case, stretches: Stretches) -> Floats:
    """The standard errors by which a recovery must be shown: more, the more looks have tried."""
    z: Floats = np.sqrt(3.3**2 + 3 * np.log1p(np.maximum(stretches.end - case.look, 0) / 10))
    return z


def acquittals(case: Case, stretches: Stretches, is_over: Bools) -> Iterator[Acquittal]:
    """The first stretch that shows a recovery in work done since the alert.

    Colleagues who catch up on a rater's old items say nothing about how the rater answers now.
    """
    ratings, shared = (
        each[:, 0][..., case.raters].sum(axis=(1, 2))
        for each in (stretches.within.ratings, stretches.within.shared)
    )
    is_new_work = (stretches.start >= case.look) & (ratings >= _NEW_WORK * shared)
    for look in stretches.end[is_over & is_new_work][:1]:
        yield Acquittal(case, int(look))


Ruling = Charge | Acquittal
