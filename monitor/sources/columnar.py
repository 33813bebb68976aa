"""Parquet files and pandas DataFrames, which DuckDB scans as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from monitor.sources.delimited import escaped
from monitor.sources.table import SAMPLE_ROWS, Column, Database, Scan, Table, cell_text, tidy

if TYPE_CHECKING:
    from pandas import DataFrame

PARQUET_SIGNATURE = b"PAR1"
FRAME_NAME = "the DataFrame"
FRAME_VIEW = "source_frame"


def read_parquet(database: Database, path: Path) -> Table:
    scan = Scan("read_parquet($files, hive_partitioning = false)", "file_row_number + 1")
    return _described(database, Table(str(path), (), (), scan, escaped(str(path))))


@contextmanager
def registered(database: Database, frame: "DataFrame") -> Iterator[Table]:
    """The frame as a table. A row's line is its place, from 1."""
    from pandas import RangeIndex
    from pandas.api.types import infer_dtype

    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [tidy(str(name)) for name in frame.columns]
    frame = frame.set_axis([f"c{index}" for index in range(len(names))], axis="columns")
    for name, values in frame.items():
        # DuckDB would judge such a column by a sample, and fail on a later value of another type.
        if values.dtype in ("object", "category") and infer_dtype(values) != "string":
            frame[name] = values.map(_frame_text, na_action="ignore").astype("string")
    database.register(FRAME_VIEW, frame.assign(place=RangeIndex(1, len(frame) + 1)))
    table = _described(database, Table(FRAME_NAME, (), (), Scan(FRAME_VIEW, "place")))
    columns = (replace(each, name=name) for each, name in zip(table.columns, names, strict=False))
    try:
        yield replace(table, columns=tuple(columns))
    finally:
        database.unregister(FRAME_VIEW)


def _frame_text(value: Any) -> str | None:
    return cell_text(value.tolist() if hasattr(value, "tolist") else value)


def _described(database: Database, table: Table) -> Table:
    files = {"files": [table.file]} if table.file else {}
    described = database.execute(f"FROM {table.scan.relation} LIMIT 0", files).description
    columns = tuple(leaf for name, kind, *_ in described for leaf in _leaves([name], kind))
    texts = ", ".join(f"{column.sql}::VARCHAR" for column in columns)
    query = f"SELECT {texts} FROM {table.scan.relation} LIMIT {SAMPLE_ROWS}"
    return replace(table, columns=columns, sample=database.execute(query, files).fetchall())


def _leaves(path: list[str], kind: Any) -> Iterator[Column]:
    """A struct's fields are columns with dotted names."""
    if kind.id == "struct":
        for name, child in kind.children:
            yield from _leaves([*path, name], child)
    else:
        quoted = ".".join('"' + name.replace('"', '""') + '"' for name in path)
        yield Column(tidy(".".join(path)), quoted, str(kind))
