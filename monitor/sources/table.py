"""Any source, seen as a table that DuckDB can scan."""

import glob
import json
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

import duckdb

from monitor.errors import MonitorError, suggestion

Database = duckdb.DuckDBPyConnection
Cells = Sequence[str | None]

SAMPLE_ROWS = 1000
MAX_COLUMNS = 10_000

_PADDING = " \t\r\n\0\ufeff\u200b\xa0\u3000"
_BETWEEN_WORDS = re.compile(r"(?<=.)[\s_()\[\]-]+")


@dataclass(frozen=True)
class Column:
    name: str
    sql: str
    type: str = "VARCHAR"

    @classmethod
    def at(cls, keys: Sequence[str], kind: str = "VARCHAR") -> Self:
        """A field, or a field within fields."""
        quoted = ".".join('"' + key.replace('"', '""') + '"' for key in keys)
        return cls(tidy(".".join(keys)), quoted, kind)


@dataclass(frozen=True)
class Scan:
    """The SQL that reads a table. Tables with equal scans can be read by one query."""

    relation: str  # may use $files
    line: str | None  # None where a file is read in place, which leaves its rows unnumbered
    record: str = "NULL"
    problem: str = "NULL"


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    columns: tuple[Column, ...]
    sample: Sequence[Cells]  # the first well-formed rows
    scan: Scan
    file: str | None = None  # what `scan` reads
    is_empty: bool = False
    lines_above: int = 0  # the first row, in a file that is read in place
    may_join_lines: bool = False  # two stray quotes would, unnoticed, in such a file
    notes: tuple[str, ...] = ()

    def find(self, name: str) -> Column | None:
        """The column of this name, in any letter case and spacing."""
        alike = self._by_key.get(column_key(name), [])
        found = [column for column in alike if column.name == name] or alike
        if any(self.values(twin) != self.values(found[0]) for twin in found[1:]):
            raise MonitorError(f"{self.name} has two columns called {name!r}. Rename one.")
        return found[0] if found else None

    def __getitem__(self, name: str) -> Column:
        if column := self.find(name):
            return column
        raise MonitorError(f"{self.name} has no column {name!r}. {suggestion(name, self.names)}")

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns if column.name]

    def names_in(self, flag: str) -> list[str]:
        """The names that a flag lists, unless one column's own name has those commas."""
        return [flag] if self.find(flag) else [name.strip() for name in flag.split(",")]

    def matching(self, patterns: Iterable[str]) -> list[str]:
        """The columns that these names and globs stand for."""
        names: list[str] = []
        for pattern in patterns:
            if column := self.find(pattern):
                names.append(column.name)
            else:
                names += [name for name in self.names if fnmatchcase(name.lower(), pattern.lower())]
        return list(dict.fromkeys(names))

    def values(self, column: Column | str) -> list[str]:
        """A column of the sample, with "" for a blank."""
        index = self._indexes[self[column] if isinstance(column, str) else column]
        return [tidy(row[index] or "") if index < len(row) else "" for row in self.sample]

    @cached_property
    def _indexes(self) -> Mapping[Column, int]:
        return {column: index for index, column in enumerate(self.columns)}

    @cached_property
    def _by_key(self) -> Mapping[str, list[Column]]:
        by_key: dict[str, list[Column]] = {}
        for column in self.columns:
            by_key.setdefault(column_key(column.name), []).append(column)
        return by_key


def scan_parameters(*tables: Table) -> dict[str, list[str]]:
    """What a query on the scan that these tables share needs for its `$files`."""
    files = [table.file for table in tables if table.file]
    return {"files": files} if files else {}


def text_columns(names: Iterable[str], source: str) -> tuple[Column, ...]:
    columns = tuple(Column(tidy(name), f"c{index}") for index, name in enumerate(names))
    if len(columns) > MAX_COLUMNS:
        raise too_wide(source)
    return columns


def too_wide(source: str) -> MonitorError:
    return MonitorError(f"{source} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def column_key(name: str) -> str:
    """What "Task type", "task_type" and "TaskType" have in common."""
    return _BETWEEN_WORDS.sub("", tidy(name).casefold())


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(_PADDING))


def escaped(path: str) -> str:
    """DuckDB takes every path for a glob."""
    return glob.escape(path)


def literal(text: str | None) -> str:
    if text is None:
        return "NULL"
    printable = text.replace("\0", "").encode(errors="replace").decode()
    return "'" + printable.replace("'", "''") + "'"


def cell_text(value: object) -> str | None:
    """A value as a CSV file would hold it. Workbooks keep every number as a float: 12.0 is 12."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return None if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
