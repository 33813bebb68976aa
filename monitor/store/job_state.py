"""What one run leaves for the next."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from monitor.staging import Failure
from monitor.store.database import Database
from monitor.store.documents import Documents


@dataclass(frozen=True)
class Rows:
    """A count of rows read."""

    total: int = 0
    rejected: int = 0

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(self.total + other.total, self.rejected + other.rejected)

    @property
    def rejected_share(self) -> float:
        return self.rejected / self.total if self.total else 0.0


@dataclass(frozen=True)
class JobState:
    started: datetime
    ratings: int = 0
    rejected: int = 0
    last_arrival: datetime | None = None  # when a run last found new ratings
    last_thorough: datetime | None = None
    last_weekly: date | None = None  # the Monday on which the last reported week ended
    has_news: bool = False  # someone has acted on an alert since the last run
    failures: tuple[Failure, ...] = ()
    failing_runs: int = 0  # runs in a row on which a source could not be read
    usual_rows: Rows = Rows()
    recent_rows: Rows = Rows()  # too few, so far, to judge their share of rejects
    jump: Rows | None = None  # the latest rows that were judged, if too many were rejected


_STATE = Documents("job_state", JobState, lambda state: "job")


def load_state(database: Database, now: datetime) -> JobState:
    return next(iter(_STATE.load(database)), JobState(started=now))


def save_state(database: Database, state: JobState) -> None:
    _STATE.save(database, [state])


def mark_news(database: Database, now: datetime) -> None:
    """Have the next run look at every alert again and rewrite the pages."""
    save_state(database, replace(load_state(database, now), has_news=True))
