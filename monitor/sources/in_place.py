"""Accounting for the lines of files that DuckDB read in place, on every core and uncounted."""

from collections.abc import Sequence

from monitor.config import Settings
from monitor.scales import label_key
from monitor.sources.arrivals import Arrival
from monitor.sources.delimited import LIKE_A_HEADER
from monitor.sources.receipts import NOT_A_ROW
from monitor.sources.table import Database, literal


class Irregular(Exception):  # noqa: N818 - not an error: the file is read again, in Python
    """Reading a file in place would not account for every line of it."""


def account_for_lines(
    database: Database, batch: Sequence[Arrival], settings: Settings, *, source: int, is_timed: bool
) -> None:
    """Rows keep their order, so where each is one line, its place in `staged` gives its number."""
    found = database.execute(f"""
        SELECT source - {source}, min(rowid), count(*), count_if(problem != {NOT_A_ROW}),
               count_if(problem = {literal(LIKE_A_HEADER)})
        FROM staged WHERE source >= {source} GROUP BY source
    """).fetchall()
    if len(found) < len(batch):
        raise Irregular
    has_strays = _has_undeclared_labels(database, settings, source)
    shifts = [0] * len(batch)
    for index, first, rows, rejected, headers in found:
        tail, visit, table = batch[index].tail, batch[index].visit, batch[index].table
        if headers or (visit.live and visit.has_moved_on()):
            raise Irregular
        needs_lines = rejected or has_strays or tail.waiting or tail.provisional
        must_count = needs_lines or table.may_join_lines
        if must_count and visit.content.count_lines() != table.lines_above + rows:
            raise Irregular
        shifts[index], last = table.lines_above + 1 - first, f"rowid = {first + rows - 1}"
        if tail.waiting:
            database.execute(f"DELETE FROM staged WHERE {last}")
        elif tail.provisional:
            database.execute(f"UPDATE staged SET record = ? WHERE {last}", [tail.provisional])
    # The store orders rows without times by their lines.
    number_every_row = has_strays or not is_timed
    if number_every_row or any(rejected for *_, rejected, _ in found):
        database.execute(f"""
            UPDATE staged SET line = rowid + {shifts}[source - {source} + 1]
            WHERE source >= {source} AND {"true" if number_every_row else "problem IS NOT NULL"}
        """)


def _has_undeclared_labels(database: Database, settings: Settings, source: int) -> bool:
    """Their rows will be set aside, and listed by line."""
    if not settings.absent and not settings.scale:
        return False
    declared = set(map(label_key, settings.scale or (*settings.present, *settings.absent)))
    query = f"SELECT DISTINCT label FROM staged WHERE source >= {source} AND label IS NOT NULL"
    labels = database.execute(f"{query} LIMIT 1000").fetchall()
    return any(label_key(label) not in declared for (label,) in labels)
