"""A file of any kind, recognised by its content -> a table."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from monitor.config.columns import Columns
from monitor.sources import records
from monitor.sources.columnar import PARQUET_SIGNATURE, read_parquet
from monitor.sources.delimited import sniff
from monitor.sources.growth import Visit
from monitor.sources.json_scan import scan_json
from monitor.sources.rows import OrderedRow, Row, spool, spool_named
from monitor.sources.table import SAMPLE_ROWS, Database, Table
from monitor.sources.tail import Tail
from monitor.sources.workbook import WORKBOOK_SIGNATURES, read_workbook

# Python reads a smaller file in the time that DuckDB takes to open it.
IN_PLACE_BYTES = 2**14
_GLANCE_ROWS = 5


@dataclass(frozen=True)
class Opener:
    database: Database
    settings: Columns | None
    scratch: Path
    _sampled: Counter[tuple[str, ...]] = field(default_factory=Counter)  # rows, by header

    def open(self, tail: Tail, *, in_place: bool) -> Table | None:
        """The file's new rows, or None where it holds nothing yet."""
        content = tail.visit.content
        if content.head.startswith(PARQUET_SIGNATURE):
            tail.has_lines = False
            return read_parquet(self.database, content.path)
        if content.head.startswith(WORKBOOK_SIGNATURES):
            tail.has_lines = False
            return read_workbook(content, self.settings, self.scratch)
        in_place = in_place and _suits_duckdb(tail.visit)
        if records.is_json(content):
            return self._json(tail, in_place)
        return self._delimited(tail, in_place)

    def _json(self, tail: Tail, in_place: bool) -> Table:
        visit = tail.visit

        def rows(tail: Tail) -> Iterator[Row]:
            found = records.line_records(tail.lines(), tail.first_line, visit.name)
            return tail.guarded(records.flat_rows(found, visit.name, self.settings))

        tail.has_lines = bool(tail.start) or records.is_json_lines(visit.content)
        is_large = visit.content.size > 16 * IN_PLACE_BYTES  # DuckDB scans it twice.
        in_place = in_place and is_large and not visit.content.is_utf16
        if in_place and (table := scan_json(self.database, visit.content, self.settings)):
            if tail.has_lines:
                _judge_last_line(tail, rows)
            return table
        if tail.has_lines:
            expected = visit.before.columns if visit.change == "grown" else ()
            return spool_named(rows(tail), visit.name, self.scratch, expected=expected)
        whole = records.document_records(visit.content)
        found = records.flat_rows(whole, visit.name, self.settings)
        return spool_named(found, visit.name, self.scratch)

    def _delimited(self, tail: Tail, in_place: bool) -> Table | None:
        visit = tail.visit
        file = sniff(visit.content, self.settings)
        if file is None:
            return None

        def rows(tail: Tail) -> Iterator[OrderedRow]:
            found = file.rows(tail.lines(), tail.first_line, finished=visit.is_finished)
            return tail.guarded(found, file.looks_cut)

        # Files with the same header pool their samples, so a thousand need not each give one.
        wanted = SAMPLE_ROWS if self._sampled[file.header] < SAMPLE_ROWS else _GLANCE_ROWS
        if in_place and (table := file.in_place(self.scratch, sample_rows=wanted)):
            self._sampled[file.header] += len(table.sample)
            _judge_last_line(tail, rows)
            return table
        return spool(rows(tail), file.header, visit.name, self.scratch)


def _suits_duckdb(visit: Visit) -> bool:
    is_whole = not visit.start and not visit.stored_unended
    return is_whole and visit.content.size > IN_PLACE_BYTES


def _judge_last_line(tail: Tail, rows: Callable[[Tail], Iterator[Row | OrderedRow]]) -> None:
    """DuckDB cannot tell whether a last line is cut off, so Python reads that one."""
    visit = tail.visit
    if visit.live and not visit.content.is_ended:
        tail.go_to(visit.now.offset, visit.now.lines)
        deque(rows(tail), maxlen=0)
