"""How many ratings were given each day."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil

import numpy as np

from monitor.reports.chart import Timeline
from monitor.reports.period import rows_before, time_span

_MAX_BARS = 56
_MIN_BARS = 7


@dataclass(frozen=True)
class Bar:
    first_day: date
    ratings: int
    in_period: bool


@dataclass(frozen=True)
class Throughput:
    bars: list[Bar]
    days_per_bar: int


def count_by_day(timeline: Timeline) -> Throughput | None:
    """In the eight weeks up to a week's end, or over the whole log. None without times."""
    ratings, week, zone = timeline.ratings, timeline.week, timeline.zone
    if not (span := time_span([ratings], zone)):
        return None
    first, last = (moment.date() for moment in span)
    if week:
        last = week.sunday
        first = max(first, last - timedelta(_MAX_BARS - 1))
    days = max((last - first).days + 1, _MIN_BARS)
    step = 1 if days <= _MAX_BARS else 7 * ceil(days / 7 / _MAX_BARS)
    starts = [last + timedelta(offset + 1 - days) for offset in range(0, days + step, step)]
    counts = np.diff([rows_before(ratings, datetime.combine(day, time(), zone)) for day in starts])
    bars = [
        Bar(day, int(count), not week or day >= week.monday)
        for day, count in zip(starts[:-1], counts, strict=True)
    ]
    return Throughput(bars, step)
