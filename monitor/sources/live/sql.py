"""Following a SQL query.

A pull starts some way before the end of the last one, which catches rows committed out of order.
A count shows whether a row has come or gone before that point too, and then all are read again.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import chain

from duckdb import DuckDBPyConnection

from monitor.config import Settings
from monitor.config.sources import SqlSource
from monitor.errors import MonitorError
from monitor.sources.layout import Layout
from monitor.sources.live.digests import digest
from monitor.sources.live.sql_database import Query, open_query
from monitor.sources.live.sql_scan import Scan, Since
from monitor.sources.rows import Row, stage_rows
from monitor.staging import Delivery, Failure, Position, Reading


@dataclass(frozen=True)
class Bookmark:
    query: str  # a digest of the query and its columns' roles
    since: Since | None = None
    rows: int = 0  # in the whole query
    digest: int = 0  # of the last pull, which the next one overlaps
    layout: Position | None = None


def pull_query(
    database: DuckDBPyConnection,
    settings: Settings,
    entry: SqlSource,
    reading: Reading,
    *,
    source: int,
) -> Iterator[Delivery | Failure]:
    name = _source_name(settings, entry)
    last = Bookmark(digest([entry.sql, entry.id, entry.changed]))
    if (position := reading.position(name)) and position["query"] == last.query:
        last = Bookmark(**position)
    try:
        with open_query(entry) as query:
            delivery = _Follower(database, settings, entry, reading, query, name, source).pull(last)
    except MonitorError as error:
        yield Failure(name, str(error))
    else:
        if delivery:
            yield delivery


def _source_name(settings: Settings, entry: SqlSource) -> str:
    """It outlasts edits to the query, so that the new query's rows replace the old one's."""
    queries = [each for each in settings.sources if isinstance(each, SqlSource)]
    number = [each for each in queries if each.variable == entry.variable].index(entry) + 1
    return f"SQL query {number} on {entry.variable}"


@dataclass(frozen=True)
class _Follower:
    database: DuckDBPyConnection
    settings: Settings
    entry: SqlSource
    reading: Reading
    query: Query
    name: str
    source: int

    def pull(self, last: Bookmark) -> Delivery | None:
        if last.since is None or self.reading.thorough:
            return self._everything(last)
        scan = Scan(self.query, self.entry, last.since)
        rows = list(scan)
        total = scan.earlier_rows + len(rows)
        if (total, scan.digest) == (last.rows, last.digest):
            return None
        added = scan.records - self.reading.records(self.name)
        if not rows or total != last.rows + len(added):
            return self._everything(last)
        layout = self._stage(rows, last)
        has_new_columns = json.dumps(layout.to_position()) != json.dumps(last.layout)
        if has_new_columns:
            self._unstage()
            return self._everything(last)
        return self._delivery(layout, scan, replace(last, rows=total))

    def _everything(self, last: Bookmark) -> Delivery | None:
        scan = Scan(self.query, self.entry, None)
        rows = iter(scan)
        stored = self.reading.records(self.name)
        first = next(rows, None)
        if first is None:
            if stored:
                raise MonitorError(
                    "The query returned no rows, as if its table were being rebuilt. "
                    "The stored ratings are kept."
                )
            return None
        layout = self._stage(chain([first], rows), last)
        if (len(scan.records), scan.digest) == (last.rows, last.digest):
            self._unstage()
            return None
        deleted = tuple(sorted(stored - scan.records))
        return self._delivery(layout, scan, replace(last, rows=len(scan.records)), deleted)

    def _stage(self, rows: Iterable[Row], last: Bookmark) -> Layout:
        return stage_rows(
            self.database,
            self.settings,
            rows,
            source=self.source,
            name=self.name,
            remembered=last.layout,
        )

    def _unstage(self) -> None:
        self.database.execute("DELETE FROM staged WHERE source = ?", [self.source])

    def _delivery(
        self, layout: Layout, scan: Scan, bookmark: Bookmark, deleted: tuple[str, ...] = ()
    ) -> Delivery:
        bookmark = replace(
            bookmark, since=scan.next_since, digest=scan.digest, layout=layout.to_position()
        )
        return Delivery(
            self.name, "records", asdict(bookmark), layout.item, layout.inferred, deleted
        )
