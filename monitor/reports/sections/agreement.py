"""The matrix of pairs, and agreement through the log."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from monitor.ratings import Ratings, find_superseded
from monitor.reports.chart import Chart, Height, Series, Timeline
from monitor.reports.team import Rater, Team
from monitor.stats.agreement import agreement
from monitor.stats.agreement_pairs import Pairs
from monitor.stats.intervals import Estimate, Estimates
from monitor.stats.reliability import main_alpha
from monitor.wording import coefficient

_MATRIX_SIZE = 8  # for a team too large to show whole
_MAX_STRETCHES = 8
_RATINGS_PER_STRETCH = 60
_ITEMS_PER_POINT = 10


@dataclass(frozen=True)
class Pair:
    items: int
    agreement: float
    kappa: Estimate | None


@dataclass(frozen=True)
class Matrix:
    """The lower triangle: row i pairs rater i with each earlier one, or None if they never met."""

    raters: list[Rater]
    rows: list[list[Pair | None]]
    is_weighted: bool


def pair_matrix(pairs: Pairs, team: Team) -> Matrix | None:
    """Without the raters who share no item with another in it."""
    scale = team.tally.codebook.scale
    is_weighted = scale.ordinal and scale.present is None
    raters = _best_connected(pairs, team) if team.is_crowd else team.raters
    codes = [rater.code for rater in raters]
    pairs = pairs[np.isin(pairs.a, codes) & np.isin(pairs.b, codes)]
    kappa = pairs.weighted_kappa if is_weighted else pairs.kappa
    found = {
        frozenset(both): Pair(int(pairs.n[at]), float(pairs.agreement.value[at]), kappa.at(at))
        for at, both in enumerate(zip(pairs.a.tolist(), pairs.b.tolist(), strict=True))
    }
    met = [rater for rater in raters if any(rater.code in both for both in found)]
    rows = [[found.get(frozenset((a.code, b.code))) for b in met[:at]] for at, a in enumerate(met)]
    return Matrix(met, rows, is_weighted) if met else None


def _best_connected(pairs: Pairs, team: Team) -> list[Rater]:
    """The first who need attention, then one by one whoever shares most items with those chosen."""
    left = {rater.code: rater for rater in team.raters}
    most_in_common = pairs.a[pairs.n == pairs.n.max(initial=0)][:1].tolist()
    paired = set(np.union1d(pairs.a, pairs.b).tolist())
    flagged = [rater.code for rater in team.flagged if rater.code in paired]
    first = flagged[: _MATRIX_SIZE // 2] or most_in_common
    chosen = [left.pop(code) for code in first]
    while len(chosen) < _MATRIX_SIZE:
        codes = [rater.code for rater in chosen]
        links = pairs[np.isin(pairs.a, codes) != np.isin(pairs.b, codes)]
        if not len(links):
            break
        outsider = np.where(np.isin(links.a, codes), links.b, links.a)
        chosen.append(left.pop(int(np.bincount(outsider, links.n).argmax())))
    return chosen


def agreement_over_time(timeline: Timeline) -> Chart | None:
    """Alpha on the anchors, or else the shared items, that were rated in each stretch of the log.

    Each point uses the answers that stood at the stretch's end, so a repeated anchor counts anew:
    the timeline's ratings should include superseded ones.
    """
    log = timeline.ratings
    shared = np.bincount(log.item)[log.item] > 1
    title = "Alpha over time"
    if log.anchor is not None and (shared & log.anchor).any():
        title, shared = "Alpha on anchors over time", shared & log.anchor
    log = log if shared.all() else log[shared]
    # Each stretch copies its ratings, so leave behind the columns that alpha does not read.
    answers = Ratings(log.codebook, log.rater, log.item, log.task_type, log.label, log.superseded)
    stretches = min(_MAX_STRETCHES, len(log) // _RATINGS_PER_STRETCH)
    edges = np.linspace(0, len(log), stretches + 1).astype(int).tolist()
    points = {
        end - 1: (alpha.value, alpha.low, alpha.high)
        for start, end in pairwise(edges)
        if (alpha := _alpha_as_of(answers, start, end))
    }
    if len(points) < 2:
        return None
    alphas = Estimates(*np.array(list(points.values())).T)
    series = Series("latest", "#1b2330", np.array(list(points)), alphas)
    height = Height(0 if alphas.value.min() >= 0 else -1, 1, coefficient)
    return Chart(title, replace(timeline, ratings=log), height, [series])


def _alpha_as_of(log: Ratings, start: int, end: int) -> Estimate | None:
    rated = np.zeros(int(log.item.max()) + 1, dtype=bool)
    rated[log.item[start:end]] = True
    then = log[np.flatnonzero(rated[log.item[:end]])]
    if then.superseded.any():
        then = replace(then, superseded=find_superseded(then.rater, then.item))
    found = agreement(then)
    return main_alpha(found, log.codebook.scale) if found.items >= _ITEMS_PER_POINT else None
