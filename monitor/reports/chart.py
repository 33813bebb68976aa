"""The geometry of line charts.

Only lines and bands are SVG, stretched to any width. Labels are HTML placed by percentage, so
they keep their size on a phone. Left to right is the order of the ratings rather than the clock:
people work in bursts, which a time axis would squeeze into slivers.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from zoneinfo import ZoneInfo

import numpy as np

from monitor.ratings import Floats, Ints, Ratings
from monitor.reports.period import rows_in
from monitor.reports.phrases import day
from monitor.reports.week import Week
from monitor.stats.intervals import Estimates

MarkKind = Literal["alert", "note"]

_SIZE = 1000  # of the SVG's own square
_PAUSE = 0.08  # of the chart's width; a longer stretch without ratings is dotted


@dataclass(frozen=True)
class Axis:
    ticks: tuple[str, str, str]  # at the left, the middle and the right
    week_starts: float | None  # in per cent of the width


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    across: Floats  # 0 to 1
    estimates: Estimates


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    latest: float
    path: str
    band: str
    pauses: str
    end: str


@dataclass(frozen=True)
class Mark:
    kind: MarkKind
    across: float  # in per cent of the width
    colour: str
    text: str


@dataclass(frozen=True)
class Chart:
    title: str
    axis: Axis
    bottom: float
    top: float
    lines: list[Line]
    marks: list[Mark]
    reference: float | None = None


def log_axis(ratings: Ratings, week: Week | None, zone: ZoneInfo) -> Axis:
    rows = (0, (len(ratings) - 1) // 2, len(ratings) - 1)
    times = [time.astimezone(zone) for row in rows if (time := ratings.time_of(row))]
    if len(times) < len(rows):
        left, middle, right = (f"{'rating ' * (row == 0)}{row + 1:,}" for row in rows)
    elif times[-1] - times[0] < timedelta(days=2):
        left, middle, right = (f"{day(time)} {time:%H:%M}" for time in times)
    else:
        left, middle, right = map(day, times)
    first = rows_in(ratings, week).start if week else len(ratings)
    return Axis(
        (left, middle, right), percent_across(first, ratings) if first < len(ratings) else None
    )


def across(rows: Ints, ratings: Ratings) -> Floats:
    return rows / max(len(ratings) - 1, 1)


def percent_across(row: int, ratings: Ratings) -> float:
    return round(100 * min(row / max(len(ratings) - 1, 1), 1), 1)


def draw(series: Series, bottom: float, top: float, *, pauses: bool = True) -> Line:
    """A band is drawn only where there were ratings, and dots join the stretches."""
    found = series.estimates
    middle, low, high = (
        _points(series.across, (values - bottom) / (top - bottom))
        for values in (found.value, found.low, found.high)
    )
    breaks = (np.flatnonzero(np.diff(series.across) > _PAUSE) + 1).tolist() if pauses else []
    stretches = [slice(*ends) for ends in zip([0, *breaks], [*breaks, None], strict=True)]
    return Line(
        name=series.name,
        colour=series.colour,
        latest=float(found.value[-1]),
        path="".join(f"M{' '.join(middle[each])}h0" for each in stretches),
        band="".join(f"M{' '.join(high[each] + low[each][::-1])}z" for each in stretches),
        pauses="".join(f"M{middle[at - 1]} {middle[at]}" for at in breaks),
        end=f"M{middle[-1]}h0",
    )


def _points(right: Floats, up: Floats) -> list[str]:
    pairs = (_SIZE * np.column_stack([right, 1 - up.clip(0, 1)])).round().astype(int)
    return [f"{x},{y}" for x, y in pairs.tolist()]
