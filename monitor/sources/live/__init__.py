"""Sources that are asked for their news: Label Studio's API, and a SQL database."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec

from duckdb import DuckDBPyConnection

from monitor.config import Settings
from monitor.config.sources import LabelStudioSource, SqlSource
from monitor.staging import Delivery, Failure, Reading

_NO_SQL_SUPPORT = "Install SQL support with `pip install 'annotation-monitor[sql]'`."


def pull(
    database: DuckDBPyConnection,
    settings: Settings,
    entry: LabelStudioSource | SqlSource,
    reading: Reading,
    *,
    source: int,
) -> Iterator[Delivery | Failure]:
    """Stage an entry's news. Each delivery takes one index, counting from `source`."""
    outcomes: Iterable[Delivery | Failure]
    # httpx and SQLAlchemy are slow to import, so each waits until a source needs it.
    if isinstance(entry, LabelStudioSource):
        from monitor.sources.live.label_studio import pull_projects

        outcomes = pull_projects(database, settings, entry, reading, source=source)
    elif find_spec("sqlalchemy"):
        from monitor.sources.live.sql import pull_query

        outcomes = pull_query(database, settings, entry, reading, source=source)
    else:
        outcomes = [Failure("SQL", _NO_SQL_SUPPORT)]
    for each in outcomes:
        if isinstance(each, Failure):
            yield Failure(each.source, f"{each.source}: {each.reason}")
        else:
            yield each
