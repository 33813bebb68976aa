"""An alert: one episode of a finding, and what has been done about it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from monitor.findings import Finding, Kind

State = Literal["firing", "acknowledged", "resolved", "closed"]
Closure = Literal["recovered", "withdrawn", "rule removed", "retired"]
Identity = tuple[str, str, str]

# These describe the monitor's own condition, and do not come from ratings.
OWN_KINDS: tuple[Kind, ...] = ("stale", "health")

_CLOSURES: dict[Closure, str] = {
    "recovered": "Later evidence cleared it.",
    "withdrawn": "The ratings or settings behind it have changed, and it no longer follows.",
    "rule removed": "Its rule was removed.",
    "retired": "The rater was retired.",
}


def identity(finding: Finding) -> Identity:
    """What makes two findings the same alert. Their figures play no part."""
    return finding.rule, (finding.question or "").casefold(), finding.subject.casefold()


@dataclass(frozen=True)
class Alert:
    """Its times are the monitor's clock. The finding's moments are the log's."""

    id: str
    finding: Finding  # the latest
    opened: datetime
    acknowledged: datetime | None = None
    closed: datetime | None = None
    closure: Closure | None = None
    silenced_until: datetime | None = None

    @property
    def is_open(self) -> bool:
        return self.closed is None

    @property
    def state(self) -> State:
        """Only a recovery is `resolved`. An alert that ends for another reason is `closed`."""
        if self.is_open:
            return "acknowledged" if self.acknowledged else "firing"
        return "resolved" if self.closure == "recovered" else "closed"

    @property
    def why_closed(self) -> str:
        """A sentence, or nothing while the alert is open."""
        if self.closure == "recovered" and self.finding.kind in OWN_KINDS:
            return "That is no longer so."
        return _CLOSURES[self.closure] if self.closure else ""

    @property
    def names(self) -> tuple[str, ...]:
        """The words by which a user can point at it: its id, rule, kind and raters."""
        return self.id, self.finding.rule, self.finding.kind, *self.finding.raters

    def is_silenced(self, now: datetime) -> bool:
        return self.silenced_until is not None and now < self.silenced_until

    def answers_to(self, target: str) -> bool:
        return target.casefold() in {name.casefold() for name in self.names}

    def to_dict(self) -> dict[str, Any]:
        times = {
            "opened": self.opened,
            "acknowledged": self.acknowledged,
            "silenced_until": self.silenced_until,
            "closed": self.closed,
        }
        return {
            "id": self.id,
            "state": self.state,
            "closure": self.closure,
            **self.finding.to_dict(),
            **{name: time and time.isoformat() for name, time in times.items()},
        }


@dataclass(frozen=True)
class Silence:
    """No messages about a target until a time. It never changes an alert's state."""

    target: str | None  # an id, rule, kind or rater; None is every alert
    until: datetime

    def covers(self, alert: Alert) -> bool:
        return self.target is None or alert.answers_to(self.target)
