"""Pass, hold or needs more: whether each rater is ready for production.

A rater passes when the 90% intervals of their gap and their accuracy both lie within the limits,
and is held when either lies wholly outside. Those are one-sided tests at 5% (Schuirmann 1987).
The gap is tested in each named group too, and in any task type where it is clearly not zero.
Kappa is tested because, where one label is rare, never giving it is both accurate and close.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from monitor.calibration.checks import (
    MIN_ITEMS,
    Check,
    Outcome,
    accuracy_check,
    decide,
    gap_check,
    kappa_check,
)
from monitor.calibration.marks import (
    differences,
    measure_accuracies,
    measure_gaps,
    measure_kappas,
    right_answers,
)
from monitor.calibration.panel import Yardstick
from monitor.calibration.timeline import fresh_starts
from monitor.config.analysis import Calibration
from monitor.figures import records
from monitor.ratings import NO_GOLD, Bools, Floats, Ints, Ratings
from monitor.stats.intervals import Estimate, Estimates
from monitor.store.notes import Note

_Gaps = dict[str, tuple[Ints, Estimates]]  # by the name of some task types, then by rater


@dataclass(frozen=True)
class Readiness:
    question: str | None
    rater: str
    verdict: Outcome
    reason: str
    items: int  # those that had a gold answer or a colleague's
    more: int  # about how many more would settle it; 0 once it is settled
    gap: Estimate | None  # None where labels have no direction, or nothing to compare with
    accuracy: Estimate | None
    kappa: Estimate | None

    def to_dict(self) -> dict[str, Any]:
        return records.flat(self, "gap", "accuracy", "kappa")


def basis(ratings: Ratings) -> tuple[str, Bools]:
    """What raters are judged on, and its rows."""
    if ratings.anchor is not None:
        return "anchors", ratings.anchor
    if ratings.gold is not None and (ratings.gold != NO_GOLD).any():
        return "gold items", ratings.gold != NO_GOLD
    return "shared items", np.ones(len(ratings), dtype=bool)


def calibrate(
    ratings: Ratings, limits: Calibration, notes: Sequence[Note] = ()
) -> tuple[Readiness, ...]:
    """Every rater, by name. One who has been coached is judged on their answers since."""
    names, yardstick = ratings.codebook.raters, Yardstick.of(ratings.codebook.scale)
    first_row = fresh_starts(ratings, notes)
    rows = np.flatnonzero(basis(ratings)[1] & ~ratings.superseded)
    judged = ratings[rows[rows >= first_row[ratings.rater[rows]]]]
    difference = differences(judged, yardstick)
    gap_n, gaps = measure_gaps(judged, difference)
    in_groups = _gaps_within(judged, difference, ratings.codebook.groups)
    in_task_types = _gaps_within(judged, difference, _large_task_types(judged), screening=True)
    right = right_answers(judged, yardstick)
    accuracy_n, accuracies = measure_accuracies(judged, right, yardstick)
    kappas = measure_kappas(judged, right, yardstick)

    def check_parts(code: int, parts: _Gaps) -> list[Check]:
        return [
            gap_check(found.at(code), int(n[code]), limits, yardstick, f" on {name}")
            for name, (n, found) in parts.items()
            if n[code] >= MIN_ITEMS
        ]

    def is_plainly_failing(check: Check) -> bool:
        """The gap is beyond the limit, and its interval excludes zero."""
        return check.margin is not None and check.is_failing and check.margin.high < limits.max_gap

    def judge(code: int) -> Readiness:
        gap, accuracy, kappa = gaps.at(code), accuracies.at(code), kappas.get(code)
        checks = [accuracy_check(accuracy, int(accuracy_n[code]), limits)]
        if yardstick.scores is not None:
            checks.insert(0, gap_check(gap, int(gap_n[code]), limits, yardstick))
        items = max(check.n for check in checks)
        # A rater who fails the plain checks needs no finer reasons.
        if not any(check.is_failed for check in checks):
            checks += check_parts(code, in_groups)
            if limits.min_kappa:
                checks.append(kappa_check(kappa, int(accuracy_n[code]), limits))
        if not any(check.is_failed for check in checks):
            checks += filter(is_plainly_failing, check_parts(code, in_task_types))
        verdict, reason, more = decide(checks, items)
        question = ratings.codebook.question
        return Readiness(question, names[code], verdict, reason, items, more, gap, accuracy, kappa)

    return tuple(judge(code) for code in sorted(range(len(names)), key=names.__getitem__))


def _large_task_types(judged: Ratings) -> dict[str, tuple[int, ...]]:
    sizes, names = np.bincount(judged.task_type), judged.codebook.task_types
    large = np.flatnonzero((sizes >= MIN_ITEMS) & (sizes < len(judged))).tolist()
    return {names[code]: (code,) for code in large}


def _gaps_within(
    judged: Ratings,
    difference: Floats,
    parts: Mapping[str, tuple[int, ...]],
    *,
    screening: bool = False,
) -> _Gaps:
    """For `screening`, the parts and the two directions share one 5% chance of error."""
    chosen = ((name, np.isin(judged.task_type, parts[name])) for name in sorted(parts))
    among = 2 * len(parts) if screening else 1
    return {name: measure_gaps(judged[rows], difference[rows], among) for name, rows in chosen}
