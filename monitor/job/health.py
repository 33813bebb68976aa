"""Whether the job itself is well, for `monitor status` and the status page."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from monitor.alerts import Silence
from monitor.alerts.outbox import Envelope
from monitor.config import Settings
from monitor.job.record import RunRecord, read_record
from monitor.job.watch import describe_failures
from monitor.staging import Failure
from monitor.store.alerts import RETIREMENTS, SILENCES
from monitor.store.database import Database
from monitor.store.job_state import load_state
from monitor.store.outbox import load_waiting
from monitor.wording import counted, listed


@dataclass(frozen=True)
class Backlog:
    """The messages that have not reached one channel."""

    channel: str
    messages: int
    error: str | None
    permanent: bool

    def __str__(self) -> str:
        waiting = f"{counted(self.messages, 'message')} to {self.channel} not yet delivered."
        return f"{waiting} {self.error}" if self.error else waiting


@dataclass(frozen=True)
class Health:
    runs: RunRecord
    failures: tuple[Failure, ...]
    backlogs: tuple[Backlog, ...]
    silences: tuple[Silence, ...]
    retired: tuple[str, ...]
    zone: ZoneInfo

    @property
    def lines(self) -> list[str]:
        return list(self._lines())

    def to_dict(self) -> dict[str, Any]:
        return {
            "last_good_run": self.runs.last_good and self.runs.last_good.isoformat(),
            "failed_runs": self.runs.errors,
            "last_error": self.runs.last_error,
            "failing_sources": [asdict(failure) for failure in self.failures],
            "undelivered": [asdict(backlog) for backlog in self.backlogs],
            "silences": [{"target": s.target, "until": s.until.isoformat()} for s in self.silences],
            "retired": list(self.retired),
        }

    def _lines(self) -> Iterator[str]:
        from monitor.reports.phrases import instant

        good = self.runs.last_good
        yield f"Last good run: {instant(good, self.zone) if good else 'none yet'}."
        if self.runs.errors:
            yield f"The last {counted(self.runs.errors, 'run')} failed: {self.runs.last_error}"
        if self.failures:
            yield describe_failures(self.failures)
        yield from map(str, self.backlogs)
        for each in self.silences:
            target = each.target or "every alert"
            yield f"Silenced until {instant(each.until, self.zone)}: {target}."
        if self.retired:
            yield f"Retired: {listed(self.retired, 10)}."


def health(database: Database, settings: Settings, now: datetime) -> Health:
    return Health(
        read_record(settings.database),
        load_state(database, now).failures,
        backlogs(load_waiting(database, now)),
        tuple(silence for silence in SILENCES.load(database) if now < silence.until),
        tuple(each.rater for each in RETIREMENTS.load(database)),
        settings.zone,
    )


def backlogs(waiting: Sequence[Envelope]) -> tuple[Backlog, ...]:
    def backlog(channel: str) -> Backlog:
        queue = [each for each in waiting if each.channel == channel]
        setback = next((each.setback for each in reversed(queue) if each.setback), None)
        is_permanent = setback is not None and setback.fault != "temporary"
        return Backlog(channel, len(queue), setback.reason if setback else None, is_permanent)

    return tuple(map(backlog, dict.fromkeys(each.channel for each in waiting)))
