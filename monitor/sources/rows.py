"""Rows made in Python, handed to DuckDB through a temporary CSV file."""

import csv
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.formats import Format
from monitor.sources.inference import infer_layout, remembered_columns
from monitor.sources.layout import Layout
from monitor.sources.projection import insert
from monitor.sources.table import (
    MAX_COLUMNS,
    SAMPLE_ROWS,
    Cells,
    Database,
    Scan,
    Table,
    cell_text,
    column_key,
    escaped,
    text_columns,
    too_wide,
)

MAX_NESTING = 50
UNCLOSED = "a quote is never closed"

# DuckDB's own reading of a CSV file guesses types, comments and columns from folder names.
CSV_OPTIONS = """
    auto_detect = false, header = false, quote = '"', escape = '"', comment = '',
    hive_partitioning = false
"""


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str | None]
    record: str | None = None
    problem: str | None = None


class OrderedRow(NamedTuple):
    """A row whose cells are in the order of its table's columns."""

    line: int
    cells: Cells
    record: str | None = None
    problem: str | None = None


def stage_rows(
    database: Database,
    settings: Settings,
    rows: Iterable[Row],
    *,
    source: int,
    name: str,
    declared: Format | None = None,
    path: Path | None = None,
    remembered: Mapping[str, Any] | None = None,
) -> Layout:
    """Map rows to ratings as a file's would be, and add them to `staged`."""
    with tempfile.TemporaryDirectory(prefix="monitor-") as scratch:
        table = spool_named(rows, name, Path(scratch), expected=remembered_columns(remembered))
        layout = infer_layout(table, settings, declared=declared, remembered=remembered)
        return insert(database, settings, [table], layout, source=source, paths=[path])


def spool_named(
    rows: Iterable[Row], name: str, scratch: Path, *, expected: Sequence[str] = ()
) -> Table:
    """A table with a column for each name that is expected or that any row has.

    Records that spell a name in different ways, as "Label" and "label", share its column.
    """
    header = dict.fromkeys(expected)
    spellings = {column_key(each): each for each in expected}

    def respelt(cells: Mapping[str, str | None]) -> dict[str, str | None]:
        new = (key for key in cells if key not in header)
        firsts = {key: spellings.setdefault(column_key(key), key) for key in new}
        found = {key if firsts.get(key, key) in cells else firsts[key]: cells[key] for key in cells}
        header.update(dict.fromkeys(found))
        if len(header) > MAX_COLUMNS:
            raise too_wide(name)
        return found

    def in_order() -> Iterator[OrderedRow]:
        for line, cells, record, problem in rows:
            known = cells if cells.keys() <= header.keys() else respelt(cells)
            yield OrderedRow(line, [*map(known.get, header)], record, problem)

    return spool(in_order(), header, name, scratch)


def spool(rows: Iterable[OrderedRow], header: Iterable[str], name: str, scratch: Path) -> Table:
    """`header` is read after the rows, which may be shorter than it."""
    sample: list[Cells] = []
    longest = 0
    with tempfile.NamedTemporaryFile(
        "w", dir=scratch, delete=False, encoding="utf-8", errors="replace", newline=""
    ) as file:
        write = csv.writer(file.file).writerow
        for line, cells, record, problem in rows:
            length = write((line, record, problem, *cells))
            if length > longest:
                longest = length
            if len(sample) < SAMPLE_ROWS and not problem:
                sample.append(cells)
    columns = text_columns(header, name)
    types = "".join(f", {column.sql}: 'VARCHAR'" for column in columns)
    # A character takes up to four bytes. Rounding up lets like files share a scan.
    room = 1 << max(17, (4 * longest).bit_length())
    relation = f"""read_csv(
        $files, {CSV_OPTIONS}, delim = ',', new_line = '\\r\\n', parallel = false,
        null_padding = true, max_line_size = {room}, buffer_size = {4 * room},
        columns = {{spooled_line: 'INTEGER', spooled_record: 'VARCHAR',
                    spooled_problem: 'VARCHAR'{types}}})"""
    scan = Scan(relation, "spooled_line", "spooled_record", "spooled_problem")
    return Table(name, columns, sample, scan, escaped(file.name), is_empty=not longest)


def flatten(value: Mapping[str, Any], prefix: str = "", _depth: int = 0) -> dict[str, str | None]:
    """Nested objects as one, with dotted names and every value as text."""
    if _depth > MAX_NESTING:
        raise too_deep("A record")
    cells: dict[str, str | None] = {}
    for key, each in value.items():
        if isinstance(each, str):
            cells[f"{prefix}{key}"] = each
        elif isinstance(each, dict):
            cells |= flatten(each, f"{prefix}{key}.", _depth + 1)
        else:
            cells[f"{prefix}{key}"] = cell_text(each)
    return cells


def too_deep(subject: str) -> MonitorError:
    return MonitorError(f"{subject} is nested more than {MAX_NESTING} deep, which is the limit.")
