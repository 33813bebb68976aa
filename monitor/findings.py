"""What the rules conclude."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Severity = Literal["info", "warning", "critical"]
Kind = Literal[
    "gap",
    "drift",
    "team_shift",
    "noise",
    "rushing",
    "streak",
    "copying",
    "agreement",
    "gold",
    "stale",
    "health",  # the monitor's own troubles
]
Verdict = Literal["breach", "clear", "not enough evidence"]


@dataclass(frozen=True)
class Moment:
    """A point in the log."""

    rating: int  # standing ratings of the question so far, all raters together, this one included
    time: datetime | None


@dataclass(frozen=True)
class Size:
    """How large a problem is, with an interval."""

    value: float
    low: float
    high: float
    measure: str  # what the value is, such as "difference in present rate"


@dataclass(frozen=True)
class Finding:
    """One episode in which a rule was breached."""

    rule: str
    kind: Kind
    severity: Severity
    question: str | None
    subject: str  # whom the rule is about; the same in every episode, whatever the figures
    raters: tuple[str, ...]  # those flagged, never the reference
    task_types: tuple[str, ...]
    diagnosis: str  # a word or two: lenient, strict, noisy, rushing...
    summary: str  # one sentence: who, on what, and how far apart, with counts
    next_step: str
    size: Size | None
    onset: Moment  # when it probably began
    fired: Moment
    ended: Moment | None  # when evidence cleared it
    examples: tuple[str, ...] = ()  # item names


@dataclass(frozen=True)
class RaterVerdict:
    """Where one rater stands on one question."""

    question: str | None
    rater: str
    ratings: int
    verdict: Verdict
    reason: str  # a short phrase, such as "no colleague to compare with"
