"""Exports that come as a table, whose rows are then read as records."""

from collections.abc import Iterator
from itertools import chain

from monitor.sources.platforms.answers import Platform, Record
from monitor.sources.platforms.argilla import ARGILLA
from monitor.sources.platforms.label_studio_flat import LABEL_STUDIO_CSV
from monitor.sources.platforms.potato import POTATO, is_potato_table
from monitor.sources.table import Column, Database, Table
from monitor.sources.values import as_text, select_rows

_BATCH = 2048


def recognise_table(table: Table) -> Platform | None:
    if LABEL_STUDIO_CSV.recognises(dict.fromkeys(table.names)):
        return LABEL_STUDIO_CSV
    if is_potato_table(table.names):
        return POTATO
    lists = {column.name: None for column in table.columns if _is_list(column)}
    return ARGILLA if ARGILLA.recognises(lists) else None


def table_records(database: Database, table: Table) -> Iterator[tuple[int, Record | None]]:
    """Each row with its line, and None for a row that is broken."""
    names, columns = table.names, [column for column in table.columns if column.name]
    cells = (each.sql if _is_list(each) else as_text(each) for each in columns)
    result = select_rows(database, table, cells)
    rows = chain.from_iterable(iter(lambda: result.fetchmany(_BATCH), []))
    for place, (line, problem, *values) in enumerate(rows, start=2):
        if problem:
            yield line or place, None
        elif any(values) and values != names:  # exports that were joined repeat their header
            yield line or place, dict(zip(names, values, strict=True))


def _is_list(column: Column) -> bool:
    return column.type.endswith("]")
