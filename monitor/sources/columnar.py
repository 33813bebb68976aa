"""Tables whose columns have types, which DuckDB scans as they are."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from monitor.sources.table import (
    SAMPLE_ROWS,
    Column,
    Database,
    Scan,
    Table,
    escaped,
    scan_parameters,
)

PARQUET_SIGNATURE = b"PAR1"


def read_parquet(database: Database, path: Path) -> Table:
    scan = Scan("read_parquet($files, hive_partitioning = false)", "file_row_number + 1")
    return described(database, Table(str(path), (), (), scan, escaped(str(path))))


def described(database: Database, table: Table) -> Table:
    """The table with the columns and first rows that its scan gives."""
    files = scan_parameters(table)
    fields = database.execute(f"FROM {table.scan.relation} LIMIT 0", files).description
    columns = tuple(leaf for name, kind, *_ in fields for leaf in _leaves([name], kind))
    texts = ", ".join(f"{column.sql}::VARCHAR" for column in columns)
    query = f"SELECT {texts} FROM {table.scan.relation} LIMIT {SAMPLE_ROWS}"
    sample = database.execute(query, files).fetchall()
    return replace(table, columns=columns, sample=sample, is_empty=not sample)


def _leaves(keys: list[str], kind: Any) -> Iterator[Column]:
    """A struct's fields are columns with dotted names."""
    if kind.id == "struct":
        for name, child in kind.children:
            yield from _leaves([*keys, name], child)
    else:
        yield Column.at(keys, str(kind))
