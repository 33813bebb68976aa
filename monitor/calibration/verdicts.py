"""The verdict on a note."""

from dataclasses import dataclass
from typing import Any, Literal

from monitor.figures import records
from monitor.stats.intervals import Estimate

Outcome = Literal["improved", "worsened", "changed", "no clear change", "not enough evidence"]


@dataclass(frozen=True)
class Effect:
    question: str | None
    rater: str | None  # None for the team
    verdict: Outcome
    summary: str
    measure: str = ""
    before: Estimate | None = None
    after: Estimate | None = None
    change: Estimate | None = None  # its interval allows for regression to the mean

    def to_dict(self) -> dict[str, Any]:
        return records.flat(self, "before", "after", "change")
