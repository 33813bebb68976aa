"""Which measure says whether a note on one rater worked."""

import numpy as np

from monitor.calibration.stretches import Stretches
from monitor.calibration.verdicts import Goal, Reading
from monitor.findings import Kind
from monitor.ratings import Floats, Ratings

_CLEARLY_INACCURATE = 2.5  # standard errors
_HURRIED = 0.25  # of the log's median duration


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
