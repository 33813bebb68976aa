"""How the latest runs went. Kept outside the database, since that may be what is failing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from monitor.errors import MonitorError

RUN_PATIENCE_SECONDS = 120.0

_SIZE = 4096


@dataclass(frozen=True)
class RunRecord:
    last_good: datetime | None = None
    running_since: datetime | None = None  # set by a run, and left behind if it is killed
    unfinished: int = 0  # runs in a row that began and did not finish, killed ones included
    since: datetime | None = None  # when the first of them began
    errors: int = 0  # those of them that ended in an error
    last_error: str | None = None
    told: dict[str, datetime] = field(default_factory=dict)  # when each channel last heard of it


_CODEC = TypeAdapter(RunRecord)


def read_record(database: Path) -> RunRecord:
    try:
        return _CODEC.validate_json(_beside(database, "runs").read_bytes())
    except (FileNotFoundError, ValidationError):
        return RunRecord()


def write_record(database: Path, record: RunRecord) -> None:
    """In place and at a fixed size, which needs no free space on a full disk."""
    path = _beside(database, "runs")
    with path.open("r+b" if path.exists() else "wb") as file:
        file.write(_CODEC.dump_json(record).ljust(_SIZE))


class BusyError(MonitorError):
    """Another run has the campaign."""


@contextmanager
def run_lock(database: Path) -> Iterator[None]:
    """Wait for any other run of this campaign. The system frees the lock of a killed process."""
    from filelock import FileLock, Timeout

    database.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(_beside(database, "lock")).acquire(timeout=RUN_PATIENCE_SECONDS)
    except Timeout:
        raise BusyError(
            f"Another run on {database} has not finished, so this one did nothing."
        ) from None
    with held:
        yield


def _beside(database: Path, suffix: str) -> Path:
    return database.with_name(f".{database.name}.{suffix}")  # hidden, so never taken for a log
