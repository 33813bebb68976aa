"""The SQL that reads a column as text, seconds or a time. The macros are in values.sql."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from weakref import WeakSet

from monitor.sources.layout import Measure
from monitor.sources.table import Column, Database, Table, literal, scan_parameters

_MACROS = Path(__file__).with_suffix(".sql")
_SECONDS = {"ms": 0.001, "s": 1, "min": 60}
_FRACTIONAL = ("FLOAT", "DOUBLE", "DECIMAL")
_NUMERIC = (*_FRACTIONAL, "TINYINT", "SMALLINT", "INTEGER", "BIGINT")

_prepared: WeakSet[Database] = WeakSet()


def define_macros(database: Database) -> None:
    if database not in _prepared:
        database.execute(_MACROS.read_text(encoding="utf-8"))
        _prepared.add(database)


def select_rows(database: Database, table: Table, cells: Iterable[str]) -> Database:
    """The pending result: each row's line, its problem, and these expressions."""
    define_macros(database)
    scan = table.scan
    return database.execute(
        f"SELECT {scan.line}, {scan.problem}, {', '.join(cells)} FROM {scan.relation}",
        scan_parameters(table),
    )


def as_text(column: Column) -> str:
    return f"cell_text({raw_text(column)})"


def raw_text(column: Column) -> str:
    """Untrimmed."""
    if column.type.endswith("]"):
        return f"to_json({column.sql})::VARCHAR"
    if column.type.startswith(_FRACTIONAL):
        return f"whole_number(nullif({column.sql}::VARCHAR, 'nan'))"
    return f"{column.sql}::VARCHAR"


def as_seconds(column: Column, measure: Measure) -> str:
    unit = f"{_SECONDS[measure.unit]}::DOUBLE"
    if column.type == "INTERVAL":
        return f"epoch({column.sql})"
    if column.type.startswith(_NUMERIC):
        return f"{column.sql}::DOUBLE * {unit}"
    cell = f"{column.sql}::VARCHAR"
    if measure.points_group_digits:
        cell = f"replace({cell}, '.', '')"
    return f"cell_seconds({cell}, {unit})"


def as_time(columns: Sequence[Column], zone: str, date_order: str | None) -> str:
    first = columns[0]
    if len(columns) == 1 and first.type.endswith("WITH TIME ZONE"):
        return f"make_timestamp(epoch_us({first.sql}))"
    if len(columns) == 1 and first.type.startswith(("TIMESTAMP", "DATE")):
        return f"from_zone({first.sql}::TIMESTAMP, {literal(zone)})"
    arguments = f"{time_text(columns)}, {literal(zone)}, {literal(date_order)}"
    if date_order:
        return f"coalesce(spreadsheet_time({arguments}), cell_time({arguments}))"
    return f"cell_time({arguments})"


def time_text(columns: Sequence[Column]) -> str:
    """A time, or a date and a time of day that may be blank."""
    cells = [f"{column.sql}::VARCHAR" for column in columns]
    return f"concat_ws(' ', {', '.join(cells)})" if cells[1:] else cells[0]
