"""How much memory DuckDB may take."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from duckdb import DuckDBPyConnection as Database

# Beyond its limit DuckDB spills to disk. Left alone, it would take 80% of the machine.
_LEAST_MB, USUAL_MB, ON_DISK_MB, _MOST_MB = 400, 1100, 2900, 3200
_MB_PER_ROW = 0.00022


def room_for(database: Database, rows: int) -> AbstractContextManager[None]:
    """More memory for a large load, since a join that spills takes several times as long."""
    return raised(database, min(max(rows * _MB_PER_ROW, USUAL_MB), _MOST_MB))


def shed_cache(database: Database) -> None:
    """Hand back the memory of blocks that were read, where Python is about to need it."""
    _limit(database, _LEAST_MB)
    _limit(database, USUAL_MB)


@contextmanager
def raised(database: Database, megabytes: float) -> Iterator[None]:
    _limit(database, megabytes)
    yield
    _limit(database, USUAL_MB)


def _limit(database: Database, megabytes: float) -> None:
    database.execute(f"SET memory_limit = '{megabytes:.0f}MB'")
