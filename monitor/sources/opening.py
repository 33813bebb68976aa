"""A file of any kind, recognised by its content -> a table."""

import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from monitor.config.columns import Columns
from monitor.errors import MonitorError
from monitor.sources import records
from monitor.sources.columnar import PARQUET_SIGNATURE, read_parquet
from monitor.sources.delimited import sniff
from monitor.sources.growth import Visit
from monitor.sources.rows import spool, spool_named
from monitor.sources.table import Database, Table, tidy
from monitor.sources.tail import Tail, is_stump
from monitor.sources.values import as_text, define_macros
from monitor.sources.workbook import SHEET_COLUMN, SIGNATURES, read_workbook
from monitor.staging import Reading

# Python has read most of a smaller file by the time it has taken a sample.
IN_PLACE_BYTES = 2**17


@dataclass(frozen=True)
class Opened:
    tail: Tail
    table: Table | None  # None where the file holds nothing yet
    notes: tuple[str, ...] = ()

    @property
    def visit(self) -> Visit:
        return self.tail.visit


@dataclass(frozen=True)
class Opener:
    database: Database
    settings: Columns | None
    scratch: Path

    def open(self, visit: Visit, *, in_place: bool = True) -> Opened:
        content, tail = visit.content, Tail(visit)
        if content.head.startswith(PARQUET_SIGNATURE):
            return Opened(tail, read_parquet(self.database, content.path))
        if content.head.startswith(SIGNATURES):
            return Opened(tail, *read_workbook(content, self.settings, self.scratch))
        is_large = content.size > IN_PLACE_BYTES and not visit.start
        in_place = in_place and is_large and not content.is_utf16
        if records.is_json(content):
            return Opened(tail, self._json(tail))
        return Opened(tail, self._delimited(tail, in_place=in_place))

    def _json(self, tail: Tail) -> Table:
        visit = tail.visit
        if records.is_json_lines(visit.content):
            found = records.line_records(tail.lines(), visit.first_line, visit.name)
            rows = tail.guarded(
                records.flat_rows(found, visit.name, self.settings), lambda _: False
            )
        else:
            whole = records.document_records(visit.content)
            rows = records.flat_rows(whole, visit.name, self.settings)
        expected = visit.before.columns if visit.change == "grown" else ()
        return spool_named(rows, visit.name, self.scratch, expected=expected)

    def _delimited(self, tail: Tail, *, in_place: bool) -> Table | None:
        visit = tail.visit
        file = sniff(visit.content, self.settings)
        if file is None:
            return None
        if in_place and file.is_regular and (not visit.live or visit.content.is_ended):
            return file.in_place()
        rows = tail.guarded(
            file.rows(tail.lines(), visit.first_line, finished=visit.is_finished),
            lambda row: is_stump(tidy(row.cells[-1] or ""), file.last_cells(above=row.line)),
        )
        return spool(rows, file.header, visit.name, self.scratch)


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    """Whatever a damaged or unreadable file raises, as an error that names the file."""
    try:
        yield
    except (OSError, EOFError, zlib.error, duckdb.Error, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise MonitorError(f"{name} cannot be read: {reason.rstrip('.')}.") from None


def read_table(path: Path) -> dict[str, list[str | None]]:
    """A side table, such as the anchors, as columns of trimmed text with None for a blank."""
    options: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    with (
        plain_errors(str(path)),
        tempfile.TemporaryDirectory(prefix="monitor-") as scratch,
        duckdb.connect(config=options) as database,
    ):
        visit = Visit.to(path, Reading())
        table = Opener(database, None, Path(scratch)).open(visit, in_place=False).table
        if table is None or not table.names:
            raise MonitorError(f"{path} is empty.")
        names = [name for name in dict.fromkeys(table.names) if name != SHEET_COLUMN]
        define_macros(database)
        scan, cells = table.scan, ", ".join(as_text(table[name]) for name in names)
        query = f"SELECT {scan.line}, {scan.problem}, {cells} FROM {scan.relation}"
        rows = database.execute(query, {"files": [table.file]}).fetchall()
    for line, problem, *_ in rows:
        if problem:
            raise MonitorError(f"{path}, line {line}: {problem}.")
    rows = [row[2:] for row in rows if any(row[2:])]
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
