"""How fast each rater works."""

from dataclasses import dataclass
from math import isnan, nan

import numpy as np

from monitor.ratings import BREAK_SECONDS, Floats, Ratings
from monitor.reports.chart import Chart, Height, Series, Timeline
from monitor.reports.period import Period, rows_by_rater
from monitor.reports.phrases import seconds
from monitor.reports.team import Rater
from monitor.stats.intervals import Estimates

_RATINGS_PER_POINT = 20
_MAX_POINTS = 60


@dataclass(frozen=True)
class Pace:
    """A figure that the log cannot give is NaN."""

    rater: Rater
    ratings: int
    worked: float  # in seconds, without breaks
    per_hour: float
    seconds: float  # the median for a rating
    seconds_before: float
    share_of_clip: float  # the median


def rater_paces(period: Period, raters: list[Rater]) -> list[Pace]:
    """Of those who worked in the period. Empty for a log with neither times nor durations."""
    current, earlier = period.current, period.earlier
    if current.time is None and current.duration is None:
        return []
    rows, earlier_rows = rows_by_rater(current), rows_by_rater(earlier)
    return [
        _pace(rater, current[rows[rater.code]], earlier[earlier_rows[rater.code]])
        for rater in raters
        if len(rows[rater.code])
    ]


def pace_over_time(timeline: Timeline, raters: list[Rater], peers: list[Rater]) -> Chart | None:
    """The median and the quartiles of the time per rating, in stretches of each rater's work.

    The median of the peers' own medians is a level line.
    """
    rows_of, series = rows_by_rater(timeline.ratings), []
    for rater in raters:
        taken = _seconds_taken(timeline.ratings[rows_of[rater.code]])
        known = np.flatnonzero(~np.isnan(taken))
        if (points := min(_MAX_POINTS, len(known) // _RATINGS_PER_POINT)) > 1:
            stretches = np.array_split(known, points)
            quartiles = np.array([np.percentile(taken[each], [50, 25, 75]) for each in stretches])
            ends = rows_of[rater.code][[each[-1] for each in stretches]]
            series.append(Series(rater.name, rater.colour, ends, Estimates(*quartiles.T)))
    if not series:
        return None
    theirs = (_seconds_taken(timeline.ratings[rows_of[peer.code]]) for peer in peers)
    usual = _median(np.array([_median(taken) for taken in theirs]))
    drawn = np.concatenate([[usual], *(each.estimates.value for each in series)])
    powers = np.log10(drawn[~np.isnan(drawn)].clip(0.11, 9e3))
    bottom, top = 10 ** np.floor(powers.min() - 0.01), 10 ** np.ceil(powers.max() + 0.01)
    height = Height(float(bottom), float(top), seconds, logarithmic=True)
    return Chart(
        "Time per rating", timeline, height, series, reference=None if isnan(usual) else usual
    )


def _pace(rater: Rater, own: Ratings, earlier: Ratings) -> Pace:
    gaps, taken = _working_gaps(own), _seconds_taken(own)
    work = gaps if np.nansum(gaps) else taken
    worked = float(np.nansum(work)) or nan
    share_of_clip = nan
    if own.duration is not None and own.clip_length is not None:
        has_clip = (own.clip_length > 0) & (own.duration > 0)
        share_of_clip = _median(own.duration[has_clip] / own.clip_length[has_clip])
    return Pace(
        rater=rater,
        ratings=len(own),
        worked=worked,
        per_hour=3600 * int(np.isfinite(work).sum()) / worked,
        seconds=_median(taken),
        seconds_before=_median(_seconds_taken(earlier)),
        share_of_clip=share_of_clip,
    )


def _seconds_taken(own: Ratings) -> Floats:
    """For each of one rater's ratings: its duration, or else the time since the one before."""
    if own.duration is None or not (is_logged := own.duration > 0).any():
        return _working_gaps(own)
    return np.where(is_logged, own.duration, nan)  # tools write 0 where they did not time it


def _working_gaps(own: Ratings) -> Floats:
    """NaN after a break. Answers that were sent together share out their time."""
    if own.time is None:
        return np.full(len(own), nan)
    moments, moment, answers = np.unique(own.time, return_inverse=True, return_counts=True)
    gaps = np.diff(moments, prepend=np.datetime64("NaT", "us")) / np.timedelta64(1, "s")
    shared_out: Floats = np.where(gaps <= BREAK_SECONDS, gaps / answers, nan)
    return shared_out[moment]


def _median(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(np.median(values)) if len(values) else nan
