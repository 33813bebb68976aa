"""Sources that are asked for their news: Label Studio's API, and a SQL database."""

from collections.abc import Iterator
from importlib.util import find_spec

from duckdb import DuckDBPyConnection

from monitor.config import Settings
from monitor.config.sources import LabelStudioSource, SqlSource
from monitor.staging import Delivery, Failure, Reading


def pull(
    database: DuckDBPyConnection,
    settings: Settings,
    entry: LabelStudioSource | SqlSource,
    reading: Reading,
    *,
    source: int,
) -> Iterator[Delivery | Failure]:
    """Stage an entry's news. Each delivery takes one index, counting from `source`."""
    for outcome in _outcomes(database, settings, entry, reading, source):
        if isinstance(outcome, Failure):
            yield Failure(outcome.source, f"{outcome.source}: {outcome.reason}")
        else:
            yield outcome


def _outcomes(
    database: DuckDBPyConnection,
    settings: Settings,
    entry: LabelStudioSource | SqlSource,
    reading: Reading,
    source: int,
) -> Iterator[Delivery | Failure]:
    # httpx and SQLAlchemy are slow to import, so each waits until a source needs it.
    if isinstance(entry, LabelStudioSource):
        from monitor.sources.live.label_studio import pull_projects

        yield from pull_projects(database, settings, entry, reading, source=source)
    elif find_spec("sqlalchemy"):
        from monitor.sources.live.sql import pull_query

        yield from pull_query(database, settings, entry, reading, source=source)
    else:
        yield Failure("SQL", "Install SQL support with `pip install 'annotation-monitor[sql]'`.")
