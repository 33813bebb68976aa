"""One question's raters side by side. It needs only counts, so the status page has it too."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from monitor.campaign import Tally
from monitor.findings import RaterVerdict, Verdict
from monitor.ratings import Floats
from monitor.reports.measures import MAX_TASK_TYPES, Measure, Scope, choose_measures, choose_scopes
from monitor.reports.palette import shades
from monitor.stats.intervals import Estimate

SMALL_TEAM = 6  # as many lines as one chart can carry
MAX_FEATURED = 12
MAX_LABELS = 7
MIN_RATINGS_FOR_SPREAD = 10
SPREAD_BINS = 20


@dataclass(frozen=True)
class Rater:
    code: int
    name: str
    colour: str
    ratings: int
    verdict: Verdict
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
        name = self.measure.name if len(self.team.measures) > 1 else ""
        return " · ".join(filter(None, [self.scope.name, name])) or "All ratings"

    @cached_property
    def colleagues(self) -> Floats:
        return self.measure.colleagues(self.team.tally.counts[:, self.scope.task_types])

    def cell(self, rater: Rater) -> Cell:
        counts = self.team.tally.counts[[rater.code]][:, self.scope.task_types].sum(axis=1)
        return Cell(rater, int(counts.sum()), self.measure.rates(counts).at(0))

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
        counts = self.team.tally.counts[:, self.scope.task_types].sum(axis=1)
        enough = counts.sum(axis=1) >= MIN_RATINGS_FOR_SPREAD
        if not enough.any():
            return None
        flagged = np.isin(np.arange(len(counts)), [rater.code for rater in self.team.flagged])
        rates = self.measure.rates(counts).value
        everyone, of_flagged = (
            np.histogram(rates[chosen], SPREAD_BINS, (0, 1))[0].tolist()
            for chosen in (enough, enough & flagged)
        )
        return Spread(everyone, of_flagged, float(np.median(rates[enough])))


@dataclass(frozen=True, eq=False)
class Team:
    tally: Tally
    measures: list[Measure]
    raters: list[Rater]  # a small team by name; else those who need attention, then the busiest

    @property
    def title(self) -> str:
        return self.measures[0].title if len(self.measures) == 1 else "Share of each label"

    @property
    def is_small(self) -> bool:
        return len(self.raters) <= SMALL_TEAM

    @property
    def featured(self) -> list[Rater]:
        """The raters that tables and charts show by name."""
        return self.raters[:MAX_FEATURED]

    @cached_property
    def flagged(self) -> list[Rater]:
        return [rater for rater in self.raters if rater.verdict == "breach"]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        scopes = choose_scopes(self.tally)
        return [Comparison(self, measure, scope) for scope in scopes for measure in self.measures]

    @property
    def task_types(self) -> int:
        return int(self.tally.counts.any(axis=(0, 2)).sum())

    @property
    def task_types_shown(self) -> int:
        return min(self.task_types, MAX_TASK_TYPES)

    @cached_property
    def labels(self) -> list["LabelShares"]:
        return _label_shares(self.tally)


@dataclass(frozen=True)
class LabelShares:
    name: str
    shade: str
    by_rater: Floats


def line_up(tally: Tally, verdicts: Iterable[RaterVerdict], colours: Mapping[str, str]) -> Team:
    """The tally must hold at least one rating."""
    codebook, measures = tally.codebook, choose_measures(tally)
    judged = {each.rater: each for each in verdicts if each.question == codebook.question}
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
        raters.sort(key=lambda rater: (rater.verdict != "breach", -rater.ratings))
    return Team(tally, measures, raters)


def _label_shares(tally: Tally) -> list[LabelShares]:
    """An ordinal scale in its order. Of other labels, the commonest and then the rest together."""
    scale, counts = tally.codebook.scale, tally.counts.sum(axis=1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    columns = dict(zip(scale.labels, shares.T, strict=True))
    if not scale.ordinal or len(columns) > 2 * MAX_LABELS:
        totals = counts.sum(axis=0)
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        columns = {scale.labels[code]: shares[:, code] for code in order[:MAX_LABELS]}
        if len(rest := order[MAX_LABELS:]):
            columns[f"{len(rest):,} more"] = shares[:, rest].sum(axis=1)
    return [
        LabelShares(name, shade, columns[name])
        for name, shade in zip(columns, shades(len(columns)), strict=True)
    ]
