"""Rolling rates, with marks for alerts and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from monitor.calibration.timeline import moment_row, note_row, scope
from monitor.findings import Finding
from monitor.ratings import Ints, Ratings, name_codes
from monitor.reports.chart import Chart, Height, Mark, MarkKind, Series, Timeline
from monitor.reports.team import Comparison, Rater, Team
from monitor.stats.rates import rolling_rates
from monitor.store.notes import Note
from monitor.wording import percent

MAX_CHARTS = 12
MIN_CHARTS = 6  # of single raters, in a large team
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


def events(ratings: Ratings, findings: Sequence[Finding], notes: Sequence[Note]) -> Iterator[Event]:
    for finding in findings:
        row = moment_row(ratings, finding.fired)
        yield Event("alert", row, finding.raters, scope(ratings, finding), finding.summary)
    for note in notes:
        if (written := note_row(ratings, note)) is not None:
            yield Event("note", written, note.raters, (), f"{note.kind}: {note.text}")


@dataclass(frozen=True)
class Trends:
    """Charts of one question's standing ratings."""

    timeline: Timeline
    team: Team
    window: int
    events: Sequence[Event] = ()

    def overview(self) -> list[Chart]:
        """A small team shares each chart. In a large one, the first few raters get one each."""
        team = self.team
        if team.is_small:
            return self._charts(team.raters, team.comparisons[:MAX_CHARTS])
        shown = team.featured[: max(MIN_CHARTS, len(team.flagged))]
        return [self.telling(rater) for rater in shown]

    def telling(self, rater: Rater, task_types: Sequence[int] = ()) -> Chart:
        """The chart of just those task types, or else where the rater is furthest from the rest."""
        ranked = self.team.furthest(rater)
        exact = [each for each in ranked if set(each.scope.task_types) == set(task_types)]
        furthest = (exact or ranked)[:1]
        if self.team.is_small:
            return self._charts(self.team.raters, furthest)[0]
        rows = np.flatnonzero(self.timeline.ratings.rater == rater.code)
        return self._along(rows)._charts([rater], furthest)[0]

    def of_rater(self, rater: Rater, rows: Ints) -> list[Chart]:
        """The rater alone, along their own rows, where they are furthest from their colleagues."""
        return self._along(rows)._charts([rater], self.team.furthest(rater)[:MAX_CHARTS_EACH])

    def _along(self, rows: Ints) -> "Trends":
        return replace(
            self,
            timeline=replace(self.timeline, ratings=self.timeline.ratings[rows]),
            events=[replace(each, row=int(rows.searchsorted(each.row))) for each in self.events],
        )

    def _charts(self, raters: Sequence[Rater], comparisons: Sequence[Comparison]) -> list[Chart]:
        """They share a scale. A rater alone gets their colleagues' rate as a level line."""
        series = {each: found for each in comparisons if (found := self._series(raters, each))}
        levels = {
            each: level
            for each in series
            if len(raters) == 1 and not isnan(level := float(each.colleagues[raters[0].code]))
        }
        peaks = [line.estimates.high.max() for lines in series.values() for line in lines]
        highest = max([0, *peaks, *levels.values()])
        height = Height(0, next((top for top in _TOPS if highest <= top), 1), percent)
        return [
            Chart(
                each.title,
                self.timeline,
                height,
                lines,
                self._marks(raters, each),
                levels.get(each),
            )
            for each, lines in series.items()
        ]

    def _series(self, raters: Sequence[Rater], shown: Comparison) -> list[Series]:
        measured = shown.measure.as_present(self.timeline.ratings)
        rolling = rolling_rates(measured, self.window, shown.scope.task_types, _POINTS)
        series = []
        for rater in raters:
            if found := rolling.get(rater.code):
                kept = found.n >= min(_SETTLED, found.n[-1] // 4)
                series.append(Series(rater.name, rater.colour, found.rows[kept], found.rate[kept]))
        return series

    def _marks(self, raters: Sequence[Rater], shown: Comparison) -> list[Mark]:
        names = [rater.name for rater in raters]
        marks = []
        for event in self.events:
            named = name_codes(names, event.raters)
            in_scope = not event.task_types or set(event.task_types) & set(shown.scope.task_types)
            if in_scope and (named or not event.raters):
                colour = raters[named[0]].colour if len(named) == 1 else "inherit"
                marks.append(Mark(event.kind, event.row, colour, event.text))
        return sorted(marks, key=lambda mark: mark.row)[-MAX_MARKS:]
