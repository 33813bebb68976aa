"""A large file of JSON records as a table that DuckDB reads in place."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import duckdb

from monitor.config.columns import Columns
from monitor.sources import records
from monitor.sources.table import (
    SAMPLE_ROWS,
    Column,
    Database,
    Scan,
    Table,
    column_key,
    escaped,
    literal,
)
from monitor.sources.text import Content

_MOST_SHAPES = 2000

Keys = tuple[str, ...]


def scan_json(database: Database, content: Content, settings: Columns | None) -> Table | None:
    """None unless every record is an object that makes one row."""
    name = str(content.path)
    form = "newline_delimited" if records.is_json_lines(content) else "array"
    options = f"""hive_partitioning = false, format = '{form}',
                  compression = '{"gzip" if content.is_gzip else "uncompressed"}'"""
    shapes = _shapes(database, escaped(name), options)
    if not shapes or any(not records.is_one_row(shape, settings) for shape in shapes):
        return None
    kinds: dict[Keys, set[str]] = defaultdict(set)
    for shape in shapes:
        for keys, kind in _leaves(shape):
            kinds[keys].add(kind)
    # A key that holds an object in one record may hold null in another, but nothing else.
    for parent in {keys[:depth] for keys in kinds for depth in range(1, len(keys))}:
        if kinds.pop(parent, set()) - {"NULL"}:
            return None
    columns = tuple(_column(keys, kind) for keys, kind in kinds.items())
    if len({column_key(column.name) for column in columns}) < len(columns):
        return None
    first = records.every_record(content)
    rows = islice(records.flat_rows(first, name, settings), SAMPLE_ROWS)
    sample = [[row.cells.get(".".join(keys)) for keys in kinds] for row in rows]
    types = ", ".join(f"{literal(key)}: {literal(kind)}" for key, kind in _types([*kinds]).items())
    scan = Scan(f"read_json($files, {options}, columns = {{{types}}})", line=None)
    return Table(name, columns, sample, scan, escaped(name))


def _shapes(database: Database, file: str, options: str) -> list[Any]:
    """The keys and types of every record, since a key may first appear on the last line."""
    query = f"""SELECT DISTINCT json_structure(json) FROM read_json_objects(?, {options})
                LIMIT {_MOST_SHAPES}"""
    with suppress(duckdb.Error, RecursionError):
        shapes = [json.loads(shape) for (shape,) in database.execute(query, [file]).fetchall()]
        return sorted(shapes, key=str) if len(shapes) < _MOST_SHAPES else []
    return []


def _leaves(shape: Mapping[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, str]]:
    for key, kind in shape.items():
        if isinstance(kind, dict):
            yield from _leaves(kind, (*above, key))
        else:
            yield (*above, key), str(kind)


def _column(keys: Keys, kinds: set[str]) -> Column:
    """Every value is read as text, but 12.0 among numbers is 12, as it is in a small file."""
    is_fractional = "DOUBLE" in kinds and kinds <= {"DOUBLE", "BIGINT", "UBIGINT", "NULL"}
    return Column.at(keys, "DOUBLE" if is_fractional else "VARCHAR")


def _types(paths: list[Keys]) -> dict[str, str]:
    below: dict[str, list[Keys]] = defaultdict(list)
    for first, *rest in paths:
        below[first] += [tuple(rest)] if rest else []
    return {key: _struct(rest) if rest else "VARCHAR" for key, rest in below.items()}


def _struct(paths: list[Keys]) -> str:
    fields = (f"{Column.at([key]).sql} {kind}" for key, kind in _types(paths).items())
    return f"STRUCT({', '.join(fields)})"
