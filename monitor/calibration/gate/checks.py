"""One rater's figures held against the limits, and the verdict that follows."""

import math
from dataclasses import dataclass
from typing import Literal

from monitor.calibration.panel import Yardstick
from monitor.config.analysis import Calibration
from monitor.stats.intervals import Estimate

Outcome = Literal["pass", "hold", "needs more"]

MIN_ITEMS = 20  # to pass
MIN_ITEMS_TO_HOLD = 10
_CLOSE_CALL = 0.05  # nearer a limit than this, the number of items needed has no useful bound


@dataclass(frozen=True)
class Check:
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
        """The further items after which an estimate that stayed where it is would be decisive.

        It may not stay, so this asks for at most three times the items so far.
        """
        if self.margin is None or self.n < MIN_ITEMS_TO_HOLD or self.margin.low >= 0:
            return max(MIN_ITEMS - self.n, 0)
        value = self.margin.value
        reach = self.margin.high - value if value < 0 else value - self.margin.low
        needed = self.n * min(reach / max(abs(value), _CLOSE_CALL), 2) ** 2
        return max(math.ceil(needed - self.n), math.ceil(self.n / 10), MIN_ITEMS - self.n)


def decide(checks: list[Check], items: int) -> tuple[Outcome, str, int]:
    if failures := [check.failure for check in checks if check.is_failed]:
        return "hold", "; ".join(failures), 0
    if not items:
        return "needs more", "nothing to compare with yet", MIN_ITEMS

    def more_items(check: Check) -> int:
        """Only some items bear on a check: those of its task type, or those without a tie."""
        return math.ceil(check.more * items / check.n) if check.n else check.more

    if failing := [check for check in checks if check.is_failing]:
        nearest = min(failing, key=more_items)
        return "needs more", f"so far, {nearest.failure}", more_items(nearest)
    if more := max(map(more_items, checks)):
        return "needs more", "within the limits so far", more
    return "pass", "within the limits", 0


def gap_check(
    gap: Estimate | None, n: int, limits: Calibration, yardstick: Yardstick, where: str = ""
) -> Check:
    if gap is None:
        return Check("", n, None)
    near, far = (gap.low, gap.high) if gap.value > 0 else (-gap.high, -gap.low)
    failure = f"{yardstick.measure} too {'high' if gap.value > 0 else 'low'}{where}"
    limit = limits.max_gap
    return Check(failure, n, Estimate(limit - abs(gap.value), limit - far, limit - near))


def accuracy_check(accuracy: Estimate | None, n: int, limits: Calibration) -> Check:
    return Check("accuracy too low", n, accuracy and _above(accuracy, limits.min_accuracy))


def kappa_check(kappa: Estimate | None, n: int, limits: Calibration) -> Check:
    if kappa is None:
        anything = _above(Estimate(0, -1, 1), limits.min_kappa) if n else None
        return Check("every right answer is the same, so kappa is unknown", n, anything)
    return Check("kappa too low", n, _above(kappa, limits.min_kappa))


def _above(found: Estimate, floor: float) -> Estimate:
    return Estimate(found.value - floor, found.low - floor, found.high - floor)
