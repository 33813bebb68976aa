"""Accounting for the lines of files that DuckDB read in place, on every core and uncounted."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain

from monitor.config import Settings
from monitor.scales import infer_scale, label_key, means_no_answer
from monitor.sources.arrivals import Arrival
from monitor.sources.delimited import LIKE_A_HEADER
from monitor.sources.receipts import NOT_A_ROW
from monitor.sources.table import Database, literal


class Irregular(Exception):  # noqa: N818 - not an error: the file is read again, in Python
    """Reading a file in place would not account for every line of it."""


def account_for_lines(
    database: Database, batch: Sequence[Arrival], settings: Settings, *, source: int
) -> None:
    """Rows keep their order, so where each is one line, its place in `staged` gives its number."""
    found = database.execute(f"""
        SELECT source - {source}, min(rowid), count(*), count_if(problem != {NOT_A_ROW}),
               count_if(problem = {literal(LIKE_A_HEADER)})
        FROM staged WHERE source >= {source} GROUP BY source
    """).fetchall()
    if len(found) < len(batch):
        raise Irregular
    has_strays = _has_unknown_labels(database, settings, source)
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
    # Lines are needed to list the rows that are set aside, and to order those without times.
    database.execute(f"""
        UPDATE staged SET line = rowid + {shifts}[source - {source} + 1]
        WHERE source >= {source} AND ({has_strays} OR problem IS NOT NULL OR time IS NULL)
    """)


def _has_unknown_labels(database: Database, settings: Settings, source: int) -> bool:
    """Their rows will be set aside, and listed by line."""
    counts: dict[str | None, Counter[str]] = defaultdict(Counter)
    for question, label, count in database.execute(f"""
        SELECT question, label, count(*) FROM staged
        WHERE source >= {source} AND label IS NOT NULL GROUP BY ALL LIMIT 1000
    """).fetchall():
        counts[question][label_key(label)] += count
    scale_of = partial(
        infer_scale, present=settings.present, absent=settings.absent, order=settings.scale
    )
    unknown = (each.keys() - set(scale_of(each).labels) for each in counts.values())
    return not all(map(means_no_answer, chain.from_iterable(unknown)))
