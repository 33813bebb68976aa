"""How much work was done, and how fast."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil, nan
from zoneinfo import ZoneInfo

import numpy as np

from monitor.ratings import Floats, Ratings
from monitor.reports.period import Period, microseconds, rows_before, timed
from monitor.reports.team import Rater
from monitor.reports.week import Week

BREAK_SECONDS = 600  # a longer pause between two ratings is not work
_MAX_BARS = 56
_MIN_BARS = 7


@dataclass(frozen=True)
class Pace:
    """A figure that the log cannot give is NaN."""

    rater: Rater
    ratings: int
    hours: float
    per_hour: float
    seconds: float  # the median for a rating
    seconds_before: float
    share_of_clip: float  # the median


@dataclass(frozen=True)
class Bar:
    first_day: date
    ratings: int
    in_week: bool


@dataclass(frozen=True)
class Throughput:
    bars: list[Bar]
    days_per_bar: int


def rater_paces(period: Period, raters: list[Rater]) -> list[Pace]:
    """Empty for a log with neither times nor durations."""
    if period.current.time is None and period.current.duration is None:
        return []
    paces = []
    for rater in raters:
        own, earlier = (
            each[np.flatnonzero(each.rater == rater.code)]
            for each in (period.current, period.earlier)
        )
        if len(own):
            paces.append(_pace(rater, own, earlier))
    return paces


def throughput(ratings: Ratings, week: Week | None, zone: ZoneInfo) -> Throughput | None:
    """Ratings by day: in the eight weeks up to a week's end, or over the whole log."""
    ratings = timed(ratings)
    if not len(ratings):
        return None
    first, last = (
        datetime.fromtimestamp(moment / 1e6, zone).date()
        for moment in microseconds(ratings)[[0, -1]]
    )
    if week:
        last = week.sunday
        first = max(first, last - timedelta(_MAX_BARS - 1))
    days = max((last - first).days + 1, _MIN_BARS)
    step = 1 if days <= _MAX_BARS else 7 * ceil(days / 7 / _MAX_BARS)
    first = min(first, last - timedelta(days - 1))
    starts = [first + timedelta(offset) for offset in range(0, days + step, step)]
    counts = np.diff([rows_before(ratings, datetime.combine(day, time(), zone)) for day in starts])
    bars = [
        Bar(day, int(count), not week or day >= week.monday)
        for day, count in zip(starts[:-1], counts, strict=True)
    ]
    return Throughput(bars, step)


def _pace(rater: Rater, own: Ratings, earlier: Ratings) -> Pace:
    gaps, taken = _working_gaps(own), _seconds_taken(own)
    work = gaps if gaps.any() else taken
    hours = work.sum() / 3600 or nan
    share_of_clip = nan
    if own.duration is not None and own.clip_length is not None:
        has_clip = own.clip_length > 0
        share_of_clip = _median(own.duration[has_clip] / own.clip_length[has_clip])
    return Pace(
        rater=rater,
        ratings=len(own),
        hours=hours,
        per_hour=len(work) / hours,
        seconds=_median(taken),
        seconds_before=_median(_seconds_taken(earlier)),
        share_of_clip=share_of_clip,
    )


def _working_gaps(own: Ratings) -> Floats:
    """The seconds from each rating to the next. A page of answers shares out the page's time."""
    moments, answers = np.unique(microseconds(timed(own)), return_counts=True)
    gaps = np.diff(moments) / 1e6
    working = gaps <= BREAK_SECONDS
    return np.repeat((gaps / answers[1:])[working], answers[1:][working])


def _seconds_taken(own: Ratings) -> Floats:
    if own.duration is None or np.isnan(own.duration).all():
        return _working_gaps(own)
    return own.duration[~np.isnan(own.duration)]


def _median(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(np.median(values)) if len(values) else nan
