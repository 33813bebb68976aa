"""A message on its way to one channel, and when to try it again."""

import uuid
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, Self

from monitor.alerts.messages import Message

# temporary: it may pass by itself. channel: nothing will get through until someone mends the
# set-up. message: the server will not take this message, but may take the next.
Fault = Literal["temporary", "channel", "message"]

FIRST_BACKOFF = timedelta(seconds=2)
LONGEST_BACKOFF = timedelta(minutes=15)
LONGEST_REQUESTED_WAIT = timedelta(days=1)
OUTAGE = timedelta(hours=1)
GIVE_UP_ON_MESSAGE = timedelta(days=1)


@dataclass(frozen=True)
class Setback:
    """Why a send failed, in words that hold no secret."""

    fault: Fault
    reason: str
    wait_seconds: float | None = None  # what the server asked for


@dataclass(frozen=True)
class Envelope:
    id: str  # the same on every attempt, so that a receiver can drop a duplicate
    channel: str
    message: Message
    queued: datetime
    attempts: int = 0
    setback: Setback | None = None
    failing_since: datetime | None = None
    retry_at: datetime | None = None

    @classmethod
    def sealing(cls, message: Message, channel: str, now: datetime) -> Self:
        return cls(uuid.uuid4().hex, channel, message, now)

    def failed(self, setback: Setback, now: datetime) -> Self:
        if setback.wait_seconds:
            asked = min(setback.wait_seconds, LONGEST_REQUESTED_WAIT.total_seconds())
            wait = timedelta(seconds=asked)
        else:
            wait = min(FIRST_BACKOFF * 2 ** min(self.attempts, 20), LONGEST_BACKOFF)
        return replace(
            self,
            attempts=self.attempts + 1,
            setback=setback,
            failing_since=self.failing_since or now,
            retry_at=now + wait,
        )

    def is_due(self, now: datetime, *, eager: bool) -> bool:
        """An eager sender ignores our own back-off, but never a wait that the server asked for."""
        if self.setback is None or self.retry_at is None or now >= self.retry_at:
            return True
        return eager and not self.setback.wait_seconds

    def is_stuck(self, now: datetime) -> bool:
        """Whether someone should be told: the error is permanent, or has lasted."""
        if self.setback is None:
            return False
        return self.setback.fault != "temporary" or self._failing_for(now) >= OUTAGE

    def is_hopeless(self, now: datetime) -> bool:
        return not self.holds_up_the_rest and self._failing_for(now) >= GIVE_UP_ON_MESSAGE

    @property
    def holds_up_the_rest(self) -> bool:
        """Messages leave in order, so that a resolution never overtakes its alert."""
        return self.setback is None or self.setback.fault != "message"

    def _failing_for(self, now: datetime) -> timedelta:
        return now - (self.failing_since or now)


@dataclass(frozen=True)
class Thread:
    """The Slack message that first announced an alert."""

    alert: str
    posted_to: str  # `slack.channel` at the time
    conversation: str  # Slack's own id for that channel
    ts: str
