"""Pass, hold or needs more: whether each rater is ready for production.

A rater passes when the 90% intervals of their gap and their accuracy both lie within the limits,
and is held when either lies wholly outside. Those are one-sided tests at 5% (Schuirmann 1987).
"""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from monitor.calibration.marks import measure_accuracies, measure_gaps
from monitor.calibration.panel import Yardstick
from monitor.config.analysis import Calibration
from monitor.ratings import NO_GOLD, Bools, Ratings
from monitor.stats.intervals import Estimate

Outcome = Literal["pass", "hold", "needs more"]

MIN_ITEMS = 20  # to pass; a hold needs only the evidence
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
        return asdict(self)


@dataclass(frozen=True)
class _Check:
    """One requirement, with its estimate turned so that above zero is good."""

    failure: str
    n: int
    margin: Estimate | None

    @property
    def is_failed(self) -> bool:
        return self.margin is not None and self.margin.high < 0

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
    ratings: Ratings, limits: Calibration, fresh_starts: Mapping[int, int] | None = None
) -> tuple[Readiness, ...]:
    """Every rater, by name. `fresh_starts` gives, by rater code, the first row that counts."""
    names, yardstick = ratings.codebook.raters, Yardstick.of(ratings.codebook.scale)
    first_row = np.array([(fresh_starts or {}).get(code, 0) for code in range(len(names))], int)
    rows = np.flatnonzero(basis(ratings)[1] & ~ratings.superseded)
    judged = ratings[rows[rows >= first_row[ratings.rater[rows]]]]
    gap_n, gaps = measure_gaps(judged, yardstick)
    accuracy_n, accuracies = measure_accuracies(judged, yardstick)

    def judge(code: int) -> Readiness:
        gap, accuracy = gaps.at(code), accuracies.at(code)
        checks = [_accuracy_check(accuracy, int(accuracy_n[code]), limits)]
        if yardstick.scores is not None:
            checks.insert(0, _gap_check(gap, int(gap_n[code]), limits, yardstick))
        verdict, reason, more = _decide(checks)
        items = max(check.n for check in checks)
        question = ratings.codebook.question
        return Readiness(question, names[code], verdict, reason, items, more, gap, accuracy)

    return tuple(judge(code) for code in sorted(range(len(names)), key=names.__getitem__))


def _decide(checks: list[_Check]) -> tuple[Outcome, str, int]:
    if failures := [check.failure for check in checks if check.is_failed]:
        return "hold", "; ".join(failures), 0
    if failing := [check for check in checks if check.is_failing]:
        nearest = min(failing, key=lambda check: check.more)
        return "needs more", f"so far, {nearest.failure}", nearest.more
    if not any(check.n for check in checks):
        return "needs more", "no answer yet with gold or a colleague's beside it", MIN_ITEMS
    if more := max(check.more for check in checks):
        return "needs more", "within the limits so far", more
    return "pass", "within the limits", 0


def _gap_check(gap: Estimate | None, n: int, limits: Calibration, yardstick: Yardstick) -> _Check:
    if gap is None:
        return _Check("", n, None)
    margin, reach = limits.max_gap - abs(gap.value), gap.high - gap.value
    failure = f"{yardstick.measure} too {'high' if gap.value > 0 else 'low'}"
    return _Check(failure, n, Estimate(margin, margin - reach, margin + reach))


def _accuracy_check(accuracy: Estimate | None, n: int, limits: Calibration) -> _Check:
    if accuracy is None:
        return _Check("", n, None)
    ends = accuracy.value, accuracy.low, accuracy.high
    return _Check("accuracy too low", n, Estimate(*(end - limits.min_accuracy for end in ends)))
