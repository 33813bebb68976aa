"""One pass over a query's rows, noting what it takes to carry on from there."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal

from monitor.config.sources import SqlSource
from monitor.errors import MonitorError
from monitor.sources.live.digests import digest
from monitor.sources.live.sql_database import Query
from monitor.sources.rows import Row, flatten

OVERLAP_ROWS = 1000

Since = tuple[str, str]  # a value of the `changed` column: its type, and its text

# A position is JSON, and the database must get the value back as the type that it gave.
_TYPES: dict[str, Callable[[str], object]] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "Decimal": Decimal,
    "float": float,
    "int": int,
    "str": str,
}


class Scan:
    """Iterate once. A row's record is its id, or else its content."""

    def __init__(self, query: Query, entry: SqlSource, since: Since | None) -> None:
        self._query = query
        self._id = entry.id and query.column(entry.id)
        self._changed = entry.changed and query.column(entry.changed)
        self._since = since
        self._latest: deque[object] = deque(maxlen=OVERLAP_ROWS)
        self._copies: Counter[str] = Counter()
        self.records: set[str] = set()
        self.digest = 0

    def __iter__(self) -> Iterator[Row]:
        for line, values in enumerate(self._query.rows(self._changed, self._start), start=1):
            cells = flatten(values)
            content = digest(cells)
            self.digest += int(content, 16)  # a sum, so that the order of rows does not matter
            if self._changed and values[self._changed] is not None:
                self._note_change(values[self._changed])
            record = self._name_by_id(cells) if self._id else self._name_by_content(content)
            self.records.add(record)
            yield Row(line, cells, record)

    @property
    def earlier_rows(self) -> int:
        if not (self._changed and self._since):
            return 0
        return self._query.count_before(self._changed, self._start)

    @property
    def next_since(self) -> Since | None:
        if len(self._latest) < OVERLAP_ROWS:
            return self._since
        return type(self._latest[0]).__name__, str(self._latest[0])

    @property
    def _start(self) -> object:
        if self._since is None:
            return None
        kind, text = self._since
        return _TYPES[kind](text)

    def _note_change(self, value: object) -> None:
        if type(value).__name__ not in _TYPES:
            raise MonitorError(
                f"`changed` must be a time or a number, and {self._changed!r} is not."
            )
        self._latest.append(value)

    def _name_by_id(self, cells: dict[str, str | None]) -> str:
        record = cells.get(self._id or "")
        if not record or record in self.records:
            fault = "repeats" if record else "is empty in some"
            raise MonitorError(
                f"`id` must differ in every row, and {self._id!r} {fault}. "
                "Name another column, or leave it out."
            )
        return record

    def _name_by_content(self, content: str) -> str:
        self._copies[content] += 1
        return f"{content}/{self._copies[content]}"
