"""Which measure says whether a note on one rater worked."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from monitor.calibration.effects.comparison import Comparison
from monitor.calibration.effects.stretches import Stretches
from monitor.findings import Kind
from monitor.ratings import Floats, Ratings

Goal = Literal["zero", "higher", "none"]  # where an improvement takes the measure

MIN_RATINGS = 30  # on each side of the note
_CLEARLY_INACCURATE = 2.5  # standard errors
_HURRIED = 0.25  # of the log's median duration


@dataclass(frozen=True)
class Reading:
    """One measure, compared."""

    measure: str
    goal: Goal
    found: Comparison | None
    is_relative: bool = False  # to the colleagues

    @property
    def is_usable(self) -> bool:
        return bool(self.found and min(self.found.before.n, self.found.after.n) >= MIN_RATINGS)

    @property
    def z_before(self) -> float:
        return self.found.before.mean / math.sqrt(self.found.before.variance) if self.found else 0


def telling_reading(sides: Stretches, rater: int, alert: Kind | None, log: Ratings) -> Reading:
    """What the alert was about; or else the rate, unless accuracy stood out more before."""
    own = sides.ratings.rater == rater

    def read(measure: str, goal: Goal, value: Floats) -> Reading:
        if np.isnan(value[~own]).all():
            return Reading(measure, "none" if goal == "zero" else goal, sides.of_rater(value, own))
        return Reading(measure, goal, sides.against_peers(value, own, ~own), is_relative=True)

    if alert == "rushing" and (pace := _pace(sides, rater, log)):
        return pace
    if alert == "copying":
        return read("agreement", "zero", sides.accuracy(~own))
    rate = read(sides.yardstick.measure, "zero", sides.scores)
    accuracy = read("accuracy", "higher", sides.accuracy(~own))
    stood_out = -accuracy.z_before > max(abs(rate.z_before), _CLEARLY_INACCURATE)
    is_apt = stood_out or alert in ("noise", "gold") or not rate.is_usable
    return accuracy if accuracy.is_usable and is_apt else rate


def _pace(sides: Stretches, rater: int, log: Ratings) -> Reading | None:
    seconds = sides.ratings.duration
    if log.duration is None or seconds is None or np.isnan(seconds).all():
        return None
    unhurried = np.where(np.isnan(seconds), np.nan, seconds > _HURRIED * np.nanmedian(log.duration))
    found = sides.of_rater(unhurried, sides.ratings.rater == rater)
    return Reading("share of unhurried answers", "higher", found)
