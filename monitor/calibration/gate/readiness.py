"""Each rater's verdict on one question.

A rater passes when the 90% intervals of their gap and their accuracy both lie within the limits,
and is held when either lies wholly outside. Those are one-sided tests at 5% (Schuirmann 1987).
The gap is tested in each named group too, and in any task type where it is clearly not zero.
Kappa is tested because, where one label is rare, never giving it is both accurate and close.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from monitor.calibration.gate.checks import (
    MIN_ITEMS,
    Check,
    Outcome,
    accuracy_check,
    decide,
    gap_check,
    kappa_check,
)
from monitor.calibration.gate.marks import (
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
    names, first_row = ratings.codebook.raters, fresh_starts(ratings, notes)
    rows = np.flatnonzero(basis(ratings)[1] & ~ratings.superseded)
    exam = _Exam(ratings[rows[rows >= first_row[ratings.rater[rows]]]], limits)
    return tuple(map(exam.judge, sorted(range(len(names)), key=names.__getitem__)))


class _Exam:
    """Every rater's marks, measured at once and then judged one rater at a time."""

    def __init__(self, judged: Ratings, limits: Calibration) -> None:
        self._codebook, self._limits = judged.codebook, limits
        self._yardstick = yardstick = Yardstick.of(judged.codebook.scale)
        difference, right = differences(judged, yardstick), right_answers(judged, yardstick)
        self._gap_n, self._gaps = measure_gaps(judged, difference)
        self._accuracy_n, self._accuracies = measure_accuracies(judged, right, yardstick)
        self._kappas = measure_kappas(judged, right, yardstick)
        self._in_groups = _gaps_within(judged, difference, judged.codebook.groups)
        # The task types and the two directions share one 5% chance of error.
        large = _large_task_types(judged)
        self._in_task_types = _gaps_within(judged, difference, large, among=2 * len(large))

    def judge(self, rater: int) -> Readiness:
        checks = self._plain_checks(rater)
        items = max(check.n for check in checks)
        for finer_checks in (self._group_and_kappa_checks, self._task_type_checks):
            if not any(check.is_failed for check in checks):  # else no finer reason is needed
                checks += finer_checks(rater)
        verdict, reason, more = decide(checks, items)
        return Readiness(
            question=self._codebook.question,
            rater=self._codebook.raters[rater],
            verdict=verdict,
            reason=reason,
            items=items,
            more=more,
            gap=self._gaps.at(rater),
            accuracy=self._accuracies.at(rater),
            kappa=self._kappas.get(rater),
        )

    def _plain_checks(self, rater: int) -> list[Check]:
        limits, yardstick = self._limits, self._yardstick
        accuracy = accuracy_check(self._accuracies.at(rater), int(self._accuracy_n[rater]), limits)
        gap = gap_check(self._gaps.at(rater), int(self._gap_n[rater]), limits, yardstick)
        return [accuracy] if yardstick.scores is None else [gap, accuracy]

    def _group_and_kappa_checks(self, rater: int) -> list[Check]:
        checks = self._gap_checks(rater, self._in_groups)
        if self._limits.min_kappa:
            n = int(self._accuracy_n[rater])
            checks.append(kappa_check(self._kappas.get(rater), n, self._limits))
        return checks

    def _task_type_checks(self, rater: int) -> list[Check]:
        """Only where the gap is beyond the limit, and its interval excludes zero."""
        return [
            check
            for check in self._gap_checks(rater, self._in_task_types)
            if check.margin and check.is_failing and check.margin.high < self._limits.max_gap
        ]

    def _gap_checks(self, rater: int, parts: _Gaps) -> list[Check]:
        return [
            gap_check(gaps.at(rater), int(n[rater]), self._limits, self._yardstick, f" on {name}")
            for name, (n, gaps) in parts.items()
            if n[rater] >= MIN_ITEMS
        ]


def _large_task_types(judged: Ratings) -> dict[str, tuple[int, ...]]:
    sizes, names = np.bincount(judged.task_type), judged.codebook.task_types
    large = np.flatnonzero((sizes >= MIN_ITEMS) & (sizes < len(judged))).tolist()
    return {names[code]: (code,) for code in large}


def _gaps_within(
    judged: Ratings, difference: Floats, parts: Mapping[str, tuple[int, ...]], among: int = 1
) -> _Gaps:
    chosen = ((name, np.isin(judged.task_type, parts[name])) for name in sorted(parts))
    return {name: measure_gaps(judged[rows], difference[rows], among) for name, rows in chosen}
