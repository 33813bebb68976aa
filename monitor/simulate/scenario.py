"""The description of a simulated campaign. The defaults are a healthy panel of five."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from monitor.ratings import Scale
from monitor.simulate.faults import Fault

BINARY = Scale(("absent", "present"), present=(False, True))
THREE_LEVEL = Scale(
    ("not_present", "weakly_present", "strongly_present"), ordinal=True, present=(False, True, True)
)
FIVE_POINT = Scale(("1", "2", "3", "4", "5"), ordinal=True, values=(1, 2, 3, 4, 5))
UNLIKELY = ("contrastive_1", "contrastive_2", "penultimate", "ultimate")
FIRST_MORNING = datetime(2026, 3, 30, 8, tzinfo=UTC)


def classes(count: int) -> Scale:
    """Unordered labels, none of which means present."""
    return Scale(tuple(f"class_{number}" for number in range(count)))


@dataclass(frozen=True)
class TaskType:
    """Where no label means present, `rate` is that of a scale's upper half or the first class."""

    name: str
    share: float
    rate: float
    lasts: float = 1.0  # in a rater's own order, these items run out this far through the work


@dataclass(frozen=True)
class Timing:
    """Log-normal durations, in proportion to the clip's length."""

    seconds: float = 8.0  # the median
    practice: float = 1.0  # a practised rater takes this share of their first time
    idle: float = 0.01  # the share of answers that are left open for minutes
    clip_seconds: float | None = 12.0  # the median clip, or None where the log has no lengths
    logged: bool = True  # False leaves only the timestamps
    resolution: float = 0.001  # of the timestamps, in seconds
    page: int = 1  # answers sent together, which share a timestamp and the page's duration


@dataclass(frozen=True)
class Scenario:
    """A rater says present when the item's signal + their own noise + their threshold > 0."""

    raters: int = 5
    items: int = 2000
    task_types: tuple[TaskType, ...] = (
        TaskType("affirmative", 0.5, 0.72),
        *(TaskType(name, 0.125, 0.35) for name in UNLIKELY),
    )
    scale: Scale = BINARY
    faults: tuple[Fault, ...] = ()

    item_variance: float = 0.6  # the item's share of signal + noise
    offset: float = 0.02  # s.d. of healthy raters' constant offsets in rate, cut at twice this
    serial: float = 0.0  # the AR(1) coefficient of each rater's noise
    block_spread: float = 0.0  # s.d. of a latent shift that a block of items shares
    block: int = 250

    order: Literal["own", "queue", "by_task_type", "by_label"] = "own"  # all but own are shared
    speeds: tuple[float, float] = (1.0, 1.0)  # from the first rater's to the last one's
    raters_per_item: int | None = None  # None is everyone
    joins: Mapping[int, int] = field(default_factory=dict)  # rater: this many ratings' time late
    specialists: Mapping[int, str] = field(default_factory=dict)  # rater: nearly their only type

    anchors: int = 0  # items that everyone rates
    anchor_rounds: int = 1  # how often each is shown, spread over the work
    gold: int = 0  # items whose noise-free label is in the log
    categories: int = 0

    timing: Timing | None = None  # None is a steady beat, with no durations
    per_day: int | None = None  # ratings in a day's sitting; None is one long sitting
    start: datetime = FIRST_MORNING
    rater_prefix: str = "rater_"

    def rater_name(self, rater: int) -> str:
        return f"{self.rater_prefix}{rater}"

    def speed(self, rater: int) -> float:
        first, last = self.speeds
        return first + (last - first) * rater / max(self.raters - 1, 1)
