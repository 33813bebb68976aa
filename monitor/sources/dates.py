"""Whether 03/04/2026 is in April or in March."""

import re
from collections.abc import Sequence
from dataclasses import replace

from monitor.errors import MonitorError
from monitor.sources.table import SAMPLE_ROWS, Database, Table, scan_parameters
from monitor.sources.values import as_text

DAY_AND_MONTH = r"^\s*(\d\d?)([-/.])(\d\d?)[-/.]\d\d"


def date_order(
    database: Database, tables: Sequence[Table], column: str, earlier: str | None
) -> str | None:
    """Going by every such date that the tables hold, and else by the order of `earlier` ones."""
    table, share = tables[0], max(5, SAMPLE_ROWS // len(tables))
    heads = (replace(each, sample=each.sample[:share]) for each in tables)
    dates = (value for head in heads for value in head.values(column))
    example = next((date for date in dates if re.match(DAY_AND_MONTH, date)), None)
    if example is None:
        return earlier
    day = f"{as_text(table[column])}[:8]"  # A log has many times, but few days.
    [(day_first, month_first, dotted)] = database.execute(
        f"""
        SELECT count_if(try_cast(part.a AS INTEGER) BETWEEN 13 AND 31),
               count_if(try_cast(part.b AS INTEGER) BETWEEN 13 AND 31), bool_or(part.mark = '.')
        FROM (SELECT regexp_extract(day, '{DAY_AND_MONTH}', ['a', 'mark', 'b']) AS part
              FROM (SELECT DISTINCT {day} AS day FROM {table.scan.relation}))
        """,
        scan_parameters(*tables),
    ).fetchall()
    if bool(day_first) != bool(month_first):
        return "day-first" if day_first else "month-first"
    if not day_first and (earlier or dotted):
        return earlier or "day-first"
    raise MonitorError(
        f"In {table.name}, dates such as {example[:40]!r} could have the day or the month first. "
        "Set `date_order` (--date-order) to day-first or month-first."
    )
