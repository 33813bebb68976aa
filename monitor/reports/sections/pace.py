"""How fast each rater works."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan

import numpy as np

from monitor.ratings import BREAK_SECONDS, Floats, Ints, Ratings
from monitor.reports.chart import Chart, Height, Series, Timeline
from monitor.reports.period import Period, rows_by_rater
from monitor.reports.phrases import seconds
from monitor.reports.team import Rater
from monitor.stats.codes import find_runs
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
        _pace(rater, _Work(current, rows[rater.code]), _Work(earlier, earlier_rows[rater.code]))
        for rater in raters
        if len(rows[rater.code])
    ]


def pace_over_time(timeline: Timeline, raters: list[Rater], peers: list[Rater]) -> Chart | None:
    """The median and the quartiles of the time per rating, in stretches of each rater's work.

    The median of the peers' own medians is a level line.
    """
    rows_of, series = rows_by_rater(timeline.ratings), []
    for rater in raters:
        taken = _Work(timeline.ratings, rows_of[rater.code]).seconds
        known = np.flatnonzero(~np.isnan(taken))
        if (points := min(_MAX_POINTS, len(known) // _RATINGS_PER_POINT)) > 1:
            stretches = np.array_split(known, points)
            quartiles = np.array([np.percentile(taken[each], [50, 25, 75]) for each in stretches])
            ends = rows_of[rater.code][[each[-1] for each in stretches]]
            series.append(Series(rater.name, rater.colour, ends, Estimates(*quartiles.T)))
    if not series:
        return None
    theirs = (_Work(timeline.ratings, rows_of[peer.code]).seconds for peer in peers)
    usual = _median(np.array([_median(taken) for taken in theirs]))
    drawn = np.concatenate([[usual], *(each.estimates.value for each in series)])
    powers = np.log10(drawn[~np.isnan(drawn)].clip(0.11, 9e3))
    bottom, top = 10 ** np.floor(powers.min() - 0.01), 10 ** np.ceil(powers.max() + 0.01)
    height = Height(float(bottom), float(top), seconds, logarithmic=True)
    return Chart(
        "Time per rating", timeline, height, series, reference=None if isnan(usual) else usual
    )


@dataclass(frozen=True)
class _Work:
    """One rater's ratings. Arrays have an entry for each, in seconds."""

    ratings: Ratings  # everyone's
    rows: Ints

    @cached_property
    def seconds(self) -> Floats:
        """Its duration, or else the time since the one before."""
        duration = self._duration
        if duration is None or not (is_logged := duration > 0).any():
            return self.gaps
        return np.where(is_logged, duration, nan)  # tools write 0 where they did not time it

    @cached_property
    def gaps(self) -> Floats:
        """NaN after a break. Answers that were sent together share out their time."""
        if self.ratings.time is None:
            return np.full(len(self.rows), nan)
        time = self.ratings.time[self.rows]
        firsts, answers = find_runs(time.view(np.int64))
        gaps = np.diff(time[firsts], prepend=np.datetime64("NaT", "us")) / np.timedelta64(1, "s")
        return np.repeat(np.where(gaps <= BREAK_SECONDS, gaps / answers, nan), answers)

    @property
    def median_share_of_clip(self) -> float:
        if self._duration is None or self.ratings.clip_length is None:
            return nan
        duration, clip_length = self._duration, self.ratings.clip_length[self.rows]
        has_clip = (clip_length > 0) & (duration > 0)
        return _median(duration[has_clip] / clip_length[has_clip])

    @cached_property
    def _duration(self) -> Floats | None:
        return None if self.ratings.duration is None else self.ratings.duration[self.rows]


def _pace(rater: Rater, own: _Work, earlier: _Work) -> Pace:
    work = own.gaps if np.nansum(own.gaps) else own.seconds
    worked = float(np.nansum(work)) or nan
    return Pace(
        rater=rater,
        ratings=len(own.rows),
        worked=worked,
        per_hour=3600 * int(np.isfinite(work).sum()) / worked,
        seconds=_median(own.seconds),
        seconds_before=_median(earlier.seconds),
        share_of_clip=own.median_share_of_clip,
    )


def _median(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(np.median(values)) if len(values) else nan
