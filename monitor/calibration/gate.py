"""Pass, hold or needs more: whether each rater is ready for production.

A rater passes when the 90% intervals of their gap and their accuracy both lie within the limits,
and is held when either lies wholly outside. Those are one-sided tests at 5% (Schuirmann 1987).
A gap that is plain within one task type or group must be within the limit there too.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from monitor.calibration.marks import differences, measure_accuracies, measure_gaps
from monitor.calibration.panel import Yardstick
from monitor.calibration.timeline import fresh_starts
from monitor.config.analysis import Calibration
from monitor.figures import records
from monitor.ratings import NO_GOLD, Bools, Floats, Ints, Ratings
from monitor.stats.intervals import Estimate, Estimates
from monitor.store.notes import Note

Outcome = Literal["pass", "hold", "needs more"]

MIN_ITEMS = 20  # to pass
MIN_ITEMS_TO_HOLD = 10
_CLOSE_CALL = 0.05  # nearer a limit than this, the number of items needed has no useful bound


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

    def to_dict(self) -> dict[str, Any]:
        return records.flat(self, "gap", "accuracy")


@dataclass(frozen=True)
class _Check:
    """One requirement, with its estimate turned so that above zero is good."""

    failure: str
    n: int
    margin: Estimate | None

    @property
    def is_failed(self) -> bool:
        return self.n >= MIN_ITEMS_TO_HOLD and self.margin is not None and self.margin.high < 0

    @property
    def is_failing(self) -> bool:
        return self.margin is not None and self.margin.value < 0

    @property
    def more(self) -> int:
        """The further items after which an estimate that stayed where it is would be decisive."""
        if self.margin is None or self.n < MIN_ITEMS:
            return MIN_ITEMS - self.n
        if self.margin.low >= 0:
            return 0
        value = self.margin.value
        reach = self.margin.high - value if value < 0 else value - self.margin.low
        needed = self.n * (reach / max(abs(value), _CLOSE_CALL)) ** 2
        return max(math.ceil(needed - self.n), math.ceil(self.n / 10))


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
    in_parts = _gaps_in_parts(judged, difference)
    accuracy_n, accuracies = measure_accuracies(judged, yardstick)

    def judge(code: int) -> Readiness:
        gap, accuracy = gaps.at(code), accuracies.at(code)
        checks = [_accuracy_check(accuracy, int(accuracy_n[code]), limits)]
        if yardstick.scores is not None:
            checks.insert(0, _gap_check(gap, int(gap_n[code]), limits, yardstick))
        items = max(check.n for check in checks)
        parts = [
            _gap_check(part, int(n[code]), limits, yardstick, f" on {name}")
            for name, (n, found) in in_parts.items()
            if n[code] >= MIN_ITEMS and (part := found.at(code)) and part.low * part.high > 0
        ]
        if (failing := [part for part in parts if part.is_failing]) and not checks[0].is_failed:
            checks.append(min(failing, key=lambda part: (not part.is_failed, part.more)))
        verdict, reason, more = _decide(checks, items)
        question = ratings.codebook.question
        return Readiness(question, names[code], verdict, reason, items, more, gap, accuracy)

    return tuple(judge(code) for code in sorted(range(len(names)), key=names.__getitem__))


def _gaps_in_parts(judged: Ratings, difference: Floats) -> dict[str, tuple[Ints, Estimates]]:
    """Gaps within each group and each task type that has enough ratings to show one."""
    codebook, sizes = judged.codebook, np.bincount(judged.task_type)
    if np.count_nonzero(sizes) < 2:
        return {}
    large = np.flatnonzero(sizes >= MIN_ITEMS)
    parts = {**{codebook.task_types[code]: (code,) for code in large}, **codebook.groups}
    chosen = {
        name: np.flatnonzero(np.isin(judged.task_type, parts[name])) for name in sorted(parts)
    }
    return {
        name: measure_gaps(judged[rows], difference[rows], among=2 * len(parts))
        for name, rows in chosen.items()
    }


def _decide(checks: list[_Check], items: int) -> tuple[Outcome, str, int]:
    if failures := [check.failure for check in checks if check.is_failed]:
        return "hold", "; ".join(failures), 0
    if not items:
        return "needs more", "nothing to compare with yet", MIN_ITEMS

    def more_items(check: _Check) -> int:
        """Only some items bear on a check: those of its task type, or those without a tie."""
        return math.ceil(check.more * items / check.n) if check.n else check.more

    if failing := [check for check in checks if check.is_failing]:
        nearest = min(failing, key=more_items)
        return "needs more", f"so far, {nearest.failure}", more_items(nearest)
    if more := max(map(more_items, checks)):
        return "needs more", "within the limits so far", more
    return "pass", "within the limits", 0


def _gap_check(
    gap: Estimate | None, n: int, limits: Calibration, yardstick: Yardstick, where: str = ""
) -> _Check:
    if gap is None:
        return _Check("", n, None)
    margin, reach = limits.max_gap - abs(gap.value), gap.high - gap.value
    failure = f"{yardstick.measure} too {'high' if gap.value > 0 else 'low'}{where}"
    return _Check(failure, n, Estimate(margin, margin - reach, margin + reach))


def _accuracy_check(accuracy: Estimate | None, n: int, limits: Calibration) -> _Check:
    if accuracy is None:
        return _Check("", n, None)
    ends = accuracy.value, accuracy.low, accuracy.high
    return _Check("accuracy too low", n, Estimate(*(end - limits.min_accuracy for end in ends)))
