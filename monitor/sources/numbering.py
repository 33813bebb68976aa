"""Line numbers for rows that DuckDB read in place, on every core and without counting."""

from collections.abc import Sequence

from monitor.sources.growth import Visit
from monitor.sources.projection import IS_REJECTED
from monitor.sources.table import Database, Table


class Irregular(Exception):  # noqa: N818 - not an error: the file is read again, in Python
    """Reading a file in place would not account for every line of it."""


def number_in_place(
    database: Database,
    tables: Sequence[Table],
    visits: Sequence[Visit],
    *,
    source: int,
    every_row: bool,
) -> None:
    """Rows keep their order, so where each is one line, its place in `staged` gives its number."""
    found = database.execute(f"""
        SELECT source - {source}, min(rowid), count(*), count_if({IS_REJECTED}) FROM staged
        WHERE source >= {source} GROUP BY source
    """).fetchall()
    shifts = [0] * len(tables)
    for index, first, rows, rejected in found:
        visit, above = visits[index], tables[index].lines_above
        if visit.live and visit.has_moved_on():
            raise Irregular
        if rejected and visit.content.count_lines() != above + rows:
            raise Irregular
        shifts[index] = above + 1 - first
    if every_row or any(rejected for *_, rejected in found):
        database.execute(f"""
            UPDATE staged SET line = rowid + {shifts}[source - {source} + 1]
            WHERE source >= {source} AND {"true" if every_row else IS_REJECTED}
        """)
