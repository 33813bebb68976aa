"""What the rules conclude."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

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

    def to_dict(self) -> dict[str, Any]:
        figures = {"value": self.value, "low": self.low, "high": self.high}
        finite = {name: float(x) if math.isfinite(x) else None for name, x in figures.items()}
        return {**finite, "measure": self.measure}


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

    def to_dict(self) -> dict[str, Any]:
        moments = {"onset": self.onset, "fired": self.fired, "ended": self.ended}
        return {
            "rule": self.rule,
            "kind": self.kind,
            "severity": self.severity,
            "question": self.question,
            "raters": list(self.raters),
            "task_types": list(self.task_types),
            "diagnosis": self.diagnosis,
            "summary": self.summary,
            "next_step": self.next_step,
            "size": self.size and self.size.to_dict(),
            "examples": list(self.examples),
            "onset_rating": self.onset.rating,
            "at_rating": self.fired.rating,
            "ended_rating": self.ended and self.ended.rating,
            **{name: at and at.time and at.time.isoformat() for name, at in moments.items()},
        }


@dataclass(frozen=True)
class RaterVerdict:
    """Where one rater stands on one question."""

    question: str | None
    rater: str
    ratings: int
    verdict: Verdict
    reason: str  # a short phrase, such as "no colleague to compare with"
