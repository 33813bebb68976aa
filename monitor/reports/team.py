"""One question's raters side by side. It needs only counts, so the status page has it too."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from monitor.campaign import Tally
from monitor.ratings import Floats, Ints
from monitor.reports.label_mix import LabelShares, label_shares
from monitor.reports.measures import MAX_TASK_TYPES, Measure, Scope, choose_measures, choose_scopes
from monitor.reports.standing import Outcome, Standing
from monitor.stats.intervals import Estimate, Estimates

SMALL_TEAM = 6  # as many lines as one chart can carry
MAX_FEATURED = 12
MAX_QUESTIONS_IN_FULL = 8
MAX_LISTED = 400  # on one page, over all its questions
MIN_RATINGS_FOR_SPREAD = 10
SPREAD_BINS = 20


@dataclass(frozen=True)
class Rater:
    code: int
    name: str
    colour: str
    ratings: int
    verdict: Outcome
    reason: str
    rate: Estimate | None  # of the first measure
    colleagues: float  # their rate on this rater's mix of task types; NaN with nobody to compare


@dataclass(frozen=True)
class Cell:
    rater: Rater
    ratings: int
    rate: Estimate | None


@dataclass(frozen=True)
class Spread:
    """How many raters have a rate in each of some equal steps from 0 to 100%."""

    raters: list[int]
    flagged: list[int]
    median: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every rater's rate of one measure in one scope."""

    team: "Team"
    measure: Measure
    scope: Scope

    @property
    def title(self) -> str:
        """Empty for the only comparison that there is."""
        name = self.measure.name if len(self.team.measures) > 1 else ""
        return " · ".join(filter(None, [self.scope.name, name]))

    @cached_property
    def colleagues(self) -> Floats:
        return self.measure.colleagues(self.team.tally.counts[:, self.scope.task_types])

    def cell(self, rater: Rater) -> Cell:
        return Cell(rater, int(self._ratings[rater.code]), self._rates.at(rater.code))

    @property
    def cells(self) -> list[Cell]:
        return [self.cell(rater) for rater in self.team.featured]

    def distance(self, rater: Rater) -> float:
        """For ranking: how surely the rater differs from their colleagues here."""
        cell, colleagues = self.cell(rater), self.colleagues[rater.code]
        if not cell.rate:
            return -1
        return float(np.nan_to_num(abs(cell.rate.value - colleagues) * np.sqrt(cell.ratings)))

    @cached_property
    def spread(self) -> Spread | None:
        enough, rates = self._ratings >= MIN_RATINGS_FOR_SPREAD, self._rates.value
        if not enough.any():
            return None
        flagged = np.isin(np.arange(len(rates)), [rater.code for rater in self.team.flagged])
        everyone, of_flagged = (
            np.histogram(rates[chosen], SPREAD_BINS, (0, 1))[0].tolist()
            for chosen in (enough, enough & flagged)
        )
        return Spread(everyone, of_flagged, float(np.median(rates[enough])))

    @cached_property
    def _ratings(self) -> Ints:
        return np.asarray(self.team.tally.counts[:, self.scope.task_types].sum(axis=(1, 2)))

    @cached_property
    def _rates(self) -> Estimates:
        return self.measure.rates(self.team.tally.counts[:, self.scope.task_types].sum(axis=1))


@dataclass(frozen=True, eq=False)
class Team:
    tally: Tally
    measures: list[Measure]
    raters: list[Rater]  # a small team by name; else those who need attention, then the busiest
    room: int  # for raters in a table

    @property
    def title(self) -> str:
        return self.measures[0].title if len(self.measures) == 1 else "Share of each label"

    @property
    def present_labels(self) -> list[str]:
        scale = self.tally.codebook.scale
        return list(compress(scale.labels, scale.present or ()))

    @property
    def is_small(self) -> bool:
        """Whether everyone fits on one chart, each in a colour of their own."""
        return len({rater.colour for rater in self.raters[:SMALL_TEAM]}) == len(self.raters)

    @property
    def is_crowd(self) -> bool:
        """Whether there are too many to show them all by name."""
        return len(self.raters) > MAX_FEATURED

    @property
    def featured(self) -> list[Rater]:
        """The raters that charts show by name."""
        return self.raters[:MAX_FEATURED]

    @property
    def listed(self) -> list[Rater]:
        """The raters that tables hold, most of them folded away."""
        return self.raters[: max(self.room, MAX_FEATURED)]

    @cached_property
    def flagged(self) -> list[Rater]:
        return [rater for rater in self.raters if rater.verdict == "breach"]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The first measure in each scope, after any others over all task types together."""
        scoped = [Comparison(self, self.measures[0], scope) for scope in choose_scopes(self.tally)]
        if len(self.measures) == 1:
            return scoped
        return self._pooled + (scoped if self.task_types > 1 else [])

    @property
    def _pooled(self) -> list[Comparison]:
        everything = Scope("", range(len(self.tally.codebook.task_types)))
        return [Comparison(self, measure, everything) for measure in self.measures]

    def furthest(self, rater: Rater) -> list[Comparison]:
        """Those in which the rater took part, and first where they differ most surely."""
        distances = {each: each.distance(rater) for each in self.comparisons}
        taken = [each for each in distances if distances[each] >= 0]
        return sorted(taken, key=lambda each: -distances[each]) or self._pooled

    @property
    def task_types(self) -> int:
        return int(self.tally.counts.any(axis=(0, 2)).sum())

    @property
    def task_types_shown(self) -> int:
        return min(self.task_types, MAX_TASK_TYPES)

    @cached_property
    def labels(self) -> list[LabelShares]:
        return label_shares(self.tally)


def line_up(
    tally: Tally,
    standings: Iterable[Standing],
    colours: Mapping[str, str],
    *,
    questions: int = 1,
    workload: Ints | None = None,
) -> Team:
    """The tally must hold a rating. `workload`, by rater code, says who has been busiest lately."""
    codebook, measures = tally.codebook, choose_measures(tally)
    judged = {each.rater: each for each in standings if each.question == codebook.question}
    counts = tally.counts.sum(axis=1)
    rates, colleagues = measures[0].rates(counts), measures[0].colleagues(tally.counts)
    raters = [
        Rater(
            code=code,
            name=name,
            colour=colours[name],
            ratings=int(counts[code].sum()),
            verdict=judged[name].verdict if name in judged else "not enough evidence",
            reason=judged[name].reason if name in judged else "",
            rate=rates.at(code),
            colleagues=float(colleagues[code]),
        )
        for code, name in enumerate(codebook.raters)
        if counts[code].any()
    ]
    raters.sort(key=lambda rater: rater.name)
    if len(raters) > SMALL_TEAM:
        lately = counts.sum(axis=1) if workload is None else workload
        raters.sort(key=lambda each: (each.verdict != "breach", -lately[each.code], -each.ratings))
    return Team(tally, measures, raters, MAX_LISTED // questions)
