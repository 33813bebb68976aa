"""Rolling rates, with marks for alerts and notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from monitor.config import Settings
from monitor.ratings import Ints, Ratings, name_codes
from monitor.reports.chart import (
    Chart,
    Mark,
    MarkKind,
    Series,
    across,
    draw,
    log_axis,
    percent_across,
)
from monitor.reports.team import Comparison, Rater, Team
from monitor.reports.week import Week
from monitor.stats.rates import rolling_rates

MAX_CHARTS = 12
MAX_CHARTS_EACH = 3
MAX_MARKS = 20
_POINTS = 80
_SETTLED = 20  # ratings; before that a rolling rate is mostly noise
_TOPS = (0.1, 0.2, 0.5)  # for a rare label, which would otherwise lie along the floor


@dataclass(frozen=True)
class Event:
    """With no raters or no task types, it concerns them all."""

    kind: MarkKind
    row: int
    raters: Sequence[str]
    task_types: Sequence[int]
    text: str


@dataclass(frozen=True)
class Trends:
    """Charts of one question's standing ratings."""

    ratings: Ratings
    team: Team
    settings: Settings
    week: Week | None
    events: Sequence[Event] = ()

    def overview(self) -> list[Chart]:
        """A small team shares each chart. In a large one, featured raters get their own."""
        team = self.team
        if team.is_small:
            return self._charts(team.raters, team.comparisons[:MAX_CHARTS])
        raters = team.featured[: MAX_CHARTS // min(2, len(team.comparisons))]
        return [
            chart
            for rater in raters
            for chart in self.of_rater(rater, np.flatnonzero(self.ratings.rater == rater.code))
        ]

    def of_rater(self, rater: Rater, rows: Ints) -> list[Chart]:
        """Along the rater's own rows, in the scopes where they are furthest from colleagues."""
        comparisons = self.team.comparisons
        furthest = sorted(comparisons, key=lambda each: -each.distance(rater))[:MAX_CHARTS_EACH]
        events = [replace(each, row=int(np.searchsorted(rows, each.row))) for each in self.events]
        own = replace(self, ratings=self.ratings[rows], events=events)
        return own._charts([rater], [each for each in comparisons if each in furthest])

    def _charts(self, raters: Sequence[Rater], comparisons: Sequence[Comparison]) -> list[Chart]:
        """They share a scale. A rater alone gets their colleagues' rate as a level line."""
        axis = log_axis(self.ratings, self.week, self.settings.zone)
        series = {each: found for each in comparisons if (found := self._series(raters, each))}
        levels = {
            each: float(each.colleagues[raters[0].code]) for each in series if len(raters) == 1
        }
        levels = {each: level for each, level in levels.items() if not isnan(level)}
        peaks = [line.estimates.value.max() for lines in series.values() for line in lines]
        highest = max([0, *peaks, *levels.values()])
        top = next((top for top in _TOPS if 0 < 1.25 * highest < top), 1.0)
        return [
            Chart(
                title=each.title,
                axis=axis,
                bottom=0,
                top=top,
                lines=[draw(line, 0, top, pauses=len(raters) > 1) for line in lines],
                marks=self._marks(raters, each),
                reference=levels.get(each),
            )
            for each, lines in series.items()
        ]

    def _series(self, raters: Sequence[Rater], shown: Comparison) -> list[Series]:
        measured = shown.measure.as_present(self.ratings)
        rolling = rolling_rates(measured, self.settings.window, shown.scope.task_types, _POINTS)
        series = []
        for rater in raters:
            if found := rolling.get(rater.code):
                settled = found.n >= min(_SETTLED, found.n[-1] // 2)
                places = across(found.rows[settled], self.ratings)
                series.append(Series(rater.name, rater.colour, places, found.rate[settled]))
        return series

    def _marks(self, raters: Sequence[Rater], shown: Comparison) -> list[Mark]:
        names = [rater.name for rater in raters]
        marks = []
        for event in self.events:
            named = name_codes(names, event.raters)
            in_scope = not event.task_types or set(event.task_types) & set(shown.scope.task_types)
            if in_scope and (named or not event.raters):
                colour = raters[named[0]].colour if len(named) == 1 else "inherit"
                marks.append(
                    Mark(event.kind, percent_across(event.row, self.ratings), colour, event.text)
                )
        return sorted(marks, key=lambda mark: mark.across)[-MAX_MARKS:]
