"""The geometry of line charts.

Only lines and bands are SVG, stretched to any width. Labels are HTML placed by percentage, so
they keep their size on a phone. Left to right is the order of the ratings rather than the clock:
people work in bursts, which a time axis would squeeze into slivers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from math import log10
from typing import Literal, Self
from zoneinfo import ZoneInfo

import numpy as np

from monitor.ratings import Floats, Ints, Ratings
from monitor.reports.period import rows_in
from monitor.reports.phrases import day
from monitor.reports.week import Week
from monitor.stats.intervals import Estimates

MarkKind = Literal["alert", "note"]

_SIZE = 1000  # of the SVG's own square
_PAUSE = 0.08  # of the chart's width; a longer stretch without the rater is dotted


@dataclass(frozen=True)
class Timeline:
    """The horizontal axis: some ratings, from the first to the latest."""

    ratings: Ratings
    week: Week | None
    zone: ZoneInfo

    def place(self, rows: Ints) -> Floats:
        """From 0 to 1."""
        return (rows / max(len(self.ratings) - 1, 1)).clip(0, 1)

    def percent(self, row: int) -> float:
        return round(100 * float(self.place(np.array([row]))[0]), 1)

    @property
    def week_starts(self) -> float | None:
        """In per cent of the width. None where that would shade all of the chart, or none."""
        first = rows_in(self.ratings, self.week).start if self.week else 0
        return self.percent(first) if 0 < first < len(self.ratings) else None

    @property
    def ticks(self) -> list[str]:
        """At the left, the middle and the right."""
        rows = (0, (len(self.ratings) - 1) // 2, len(self.ratings) - 1)
        times = [time.astimezone(self.zone) for row in rows if (time := self.ratings.time_of(row))]
        if len(times) < len(rows):
            return ["rating 1", *(f"{row + 1:,}" for row in rows[1:])]
        first, _, last = times
        if last - first >= timedelta(days=2):
            return [day(time) for time in times]
        return [
            f"{day(time)} {time:%H:%M}"
            if time is first or time.day != first.day
            else f"{time:%H:%M}"
            for time in times
        ]


@dataclass(frozen=True)
class Height:
    """The vertical axis."""

    bottom: float
    top: float
    in_words: Callable[[float], str]
    logarithmic: bool = False

    def place(self, values: Floats) -> Floats:
        """From 0 to 1."""
        scaled = np.append(values.clip(self.bottom, self.top), [self.bottom, self.top])
        scaled = np.log(scaled) if self.logarithmic else scaled
        return np.asarray(np.interp(scaled[:-2], scaled[-2:], [0, 1]))

    def percent(self, value: float) -> float:
        return round(100 * float(self.place(np.array([value]))[0]), 1)

    @property
    def levels(self) -> list[float]:
        """Where grid lines go: the ends and the middle, or else each power of ten."""
        if not self.logarithmic:
            return [self.bottom, (self.bottom + self.top) / 2, self.top]
        return [self.bottom * 10**step for step in range(round(log10(self.top / self.bottom)) + 1)]


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    rows: Ints
    estimates: Estimates


@dataclass(frozen=True)
class Line:
    """A series as SVG paths."""

    name: str
    colour: str
    latest: str
    path: str
    band: str
    pauses: str
    end: str


@dataclass(frozen=True)
class Mark:
    kind: MarkKind
    row: int
    colour: str
    text: str


@dataclass(frozen=True)
class Chart:
    title: str
    timeline: Timeline
    height: Height
    series: Sequence[Series]
    marks: Sequence[Mark] = ()
    reference: float | None = None  # drawn as a level line

    def titled(self, *parts: str | None) -> Self:
        return replace(self, title=" · ".join(filter(None, parts)))

    @cached_property
    def lines(self) -> list[Line]:
        return [self._draw(each) for each in self.series]

    def _draw(self, series: Series) -> Line:
        """Where raters take turns, a band is drawn only while this one worked, and dots join up."""
        found, across = series.estimates, self.timeline.place(series.rows)
        middle, low, high = (
            _points(across, self.height.place(values))
            for values in (found.value, found.low, found.high)
        )
        steps = np.diff(across)
        longest = max(_PAUSE, 4 * float(np.median(steps))) if len(steps) else _PAUSE
        breaks = (np.flatnonzero(steps > longest) + 1).tolist()
        stretches = [slice(*ends) for ends in zip([0, *breaks], [*breaks, None], strict=True)]
        return Line(
            name=series.name,
            colour=series.colour,
            latest=self.height.in_words(float(found.value[-1])),
            path="".join(f"M{' '.join(middle[each])}h0" for each in stretches),
            band="".join(f"M{' '.join(high[each] + low[each][::-1])}z" for each in stretches),
            pauses="".join(f"M{middle[at - 1]} {middle[at]}" for at in breaks),
            end=f"M{middle[-1]}h0",
        )


def _points(right: Floats, up: Floats) -> list[str]:
    pairs = (_SIZE * np.column_stack([right, 1 - up])).round().astype(int)
    return [f"{x},{y}" for x, y in pairs.tolist()]
