"""The queries that turn stored answers into counts and arrays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monitor.campaign import Rejection
from monitor.ratings import Ints
from monitor.store import census
from monitor.store.database import Database
from monitor.store.memory import shed_cache

Columns = dict[str, NDArray[Any]]

ROWS_SORTED_AT_ONCE = 6_000_000  # more would spill to disk, and be held twice when fetched
ROWS_IN_A_PERIOD = 2_000_000  # few enough for each sort to reuse the last one's memory

_FETCHED_AS = {
    "duration": "coalesce(duration, 'nan'::FLOAT)",
    "clip_length": "coalesce(clip_length, 'nan'::FLOAT)",
    "anchor": "coalesce(anchor, false)",
    "row": "rowid",
}


@dataclass(frozen=True)
class Selection:
    """Which answers to take, by their terms."""

    questions: Collection[int]
    labels: Collection[int]
    but_raters: Collection[int] = ()
    only_raters: Collection[int] | None = None
    until: datetime | None = None

    @property
    def condition(self) -> str:
        conditions = [
            _among("question", self.questions),
            _among("label", self.labels),
            f"NOT {_among('rater', self.but_raters)}",
            "true" if self.only_raters is None else _among("rater", self.only_raters),
            _before(self.until),
        ]
        return " AND ".join(conditions)


def read_terms(database: Database) -> list[str]:
    """Each term's text, by its id."""
    rows = database.execute("SELECT coalesce(text, '') FROM terms ORDER BY id").fetchall()
    return [text for (text,) in rows]


def take_census(database: Database, until: datetime | None = None) -> Columns:
    if until is None:
        return _fetch(database, "FROM census WHERE answers > 0")
    return _fetch(database, census.counting(f"(FROM answers WHERE {_before(until)})"))


def fetch_answers(
    database: Database,
    selection: Selection,
    columns: Sequence[str],
    *,
    tie_order: Sequence[int],
    since: int | None = None,
) -> Columns:
    """Answers in time order. With `since`, only those on items that were answered from then on.

    Where a rater gave one item two labels at one moment, the later in `tie_order` comes last.
    """
    wanted = selection.condition
    if since is not None:
        wanted += f" AND item IN (SELECT item FROM answers WHERE moment >= {since} AND {wanted})"
    selected = ", ".join(f"{_FETCHED_AS.get(name, name)} AS {name}" for name in columns)
    order = f"moment, tie, list_position({list(tie_order)}::INTEGER[], label)::SMALLINT"
    query = f"SELECT {selected} FROM answers WHERE {wanted}"
    [(stored,)] = database.execute("SELECT count(*) FROM answers").fetchall()
    if since is not None or stored <= ROWS_SORTED_AT_ONCE:
        return _fetch(database, f"{query} ORDER BY {order}")
    whole: Columns = {}
    filled = 0
    for period in _periods(database, stored // ROWS_IN_A_PERIOD + 1):
        part = _fetch(database, f"{query} AND {period} ORDER BY {order}")
        whole = whole or {name: np.empty(stored, each.dtype) for name, each in part.items()}
        for name, each in part.items():
            whole[name][filled : filled + len(each)] = each
        filled += len(each)
    shed_cache(database)
    return {name: each[:filled] for name, each in whole.items()}


def _periods(database: Database, count: int) -> list[str]:
    """Conditions that cut the log into stretches of time with about as many answers in each."""
    [(cuts,)] = database.execute(
        "SELECT quantile_disc(moment, ?) FROM answers USING SAMPLE 1% (bernoulli)",
        [[step / count for step in range(1, count)]],
    ).fetchall()
    bounds = pairwise([-(2**63) + 1, *cuts, 2**63 - 1])
    return [f"moment >= {start} AND moment < {end}" for start, end in bounds]


def flip_superseded(database: Database, rows: Ints) -> None:
    database.register("rows_to_flip", {"row": rows})
    chosen = "rowid IN (FROM rows_to_flip)"
    database.execute(f"CREATE OR REPLACE TEMP TABLE flipped AS FROM answers WHERE {chosen}")
    database.execute(f"UPDATE answers SET superseded = NOT superseded WHERE {chosen}")
    database.unregister("rows_to_flip")
    after = "(SELECT * REPLACE (NOT superseded AS superseded) FROM flipped)"
    census.adjust(database, added=after, removed="flipped")


def count_items(database: Database, selections: Sequence[Selection]) -> int:
    """Every item came with an answer, so it is quicker to count those left with none."""
    [(rated,)] = database.execute(f"""
        SELECT (SELECT count(*) FROM items) - count(*)
        FROM (SELECT item FROM answers WHERE NOT ({_any(selections)})
              UNION SELECT item FROM withdrawn)
        ANTI JOIN (FROM answers WHERE {_any(selections)}) USING (item)
    """).fetchall()
    return int(rated)


def last_answer_time(database: Database) -> datetime | None:
    [(latest,)] = database.execute("SELECT max(time) FROM answers").fetchall()
    return latest.replace(tzinfo=UTC) if latest else None


def read_rejections(
    database: Database, unknown_labels: Sequence[Selection], limit: int | None
) -> tuple[int, tuple[Rejection, ...]]:
    """How many rows were set aside, and the first of them."""
    rows = database.execute(
        f"""
        SELECT count(*) OVER (), name, line, reason
        FROM (
            SELECT source, line, reason FROM rejects
            UNION ALL
            SELECT source, line,
                   'unknown label "' || text[:60] || '"; list it in `present`, `absent` or `scale`'
            FROM answers JOIN terms ON id = label WHERE {_any(unknown_labels)}
        )
        JOIN sources ON id = source
        ORDER BY name, line, reason LIMIT ?
        """,
        [limit],
    ).fetchall()
    return (rows[0][0] if rows else 0), tuple(Rejection(*row[1:]) for row in rows)


def _fetch(database: Database, query: str) -> Columns:
    return {name: np.asarray(each) for name, each in database.execute(query).fetchnumpy().items()}


def _among(column: str, terms: Collection[int]) -> str:
    return f"{column} IN ({', '.join(str(int(term)) for term in terms)})" if terms else "false"


def _any(selections: Sequence[Selection]) -> str:
    return " OR ".join(f"({each.condition})" for each in selections if each.labels) or "false"


def _before(until: datetime | None) -> str:
    return "true" if until is None else f"moment < {round(until.timestamp() * 1e6)}"
