"""What is known of each source: where reading stopped, and what was inferred."""

import json
from collections.abc import Sequence
from pathlib import Path

from monitor.staging import Delivery, Position
from monitor.store.database import Database
from monitor.store.memos import recall, remember


def read_positions(database: Database) -> dict[str, Position]:
    rows = database.execute("SELECT name, position FROM sources")
    return {name: json.loads(position) for name, position in rows.fetchall()}


def stored_records(database: Database, source: str) -> frozenset[str]:
    rows = database.execute(
        """
        SELECT record
        FROM (SELECT source, record FROM answers UNION SELECT source, record FROM rejects)
        JOIN sources ON id = source
        WHERE name = ? AND record IS NOT NULL
        """,
        [source],
    )
    return frozenset(record for (record,) in rows.fetchall())


def sources_with_answers(database: Database) -> set[str]:
    rows = database.execute("SELECT name FROM sources SEMI JOIN answers ON id = source")
    return {name for (name,) in rows.fetchall()}


def vanished_files(database: Database) -> list[int]:
    rows = database.execute(
        "SELECT id, name FROM sources ANTI JOIN delivered USING (id) WHERE NOT has_records"
    )
    return [source for source, name in rows.fetchall() if not Path(name).exists()]


def record_deliveries(database: Database, deliveries: Sequence[Delivery]) -> None:
    """Save each source's position, and leave the temporary table `delivered` for the merge."""
    earlier = recall(database, "deliveries", 0)
    remember(database, "deliveries", earlier + len(deliveries))
    described = [
        {
            "index": index,
            "serial": earlier + index,
            "name": each.source,
            "extent": each.extent,
            "deleted": each.deleted,
            "position": json.dumps(each.position),
            "item_key": json.dumps(each.item_key),
            "inferred": json.dumps(each.inferred),
        }
        for index, each in enumerate(deliveries)
    ]
    database.execute(
        """
        CREATE OR REPLACE TEMP TABLE delivered AS
        SELECT news.*, coalesce(sources.id, serial)::INTEGER AS id
        FROM (SELECT unnest(from_json($described, '[{
                  "index": "INTEGER", "serial": "BIGINT", "name": "VARCHAR", "extent": "VARCHAR",
                  "deleted": "VARCHAR[]", "position": "VARCHAR", "item_key": "VARCHAR",
                  "inferred": "VARCHAR"}]'), max_depth := 2)) AS news
        LEFT JOIN sources ON sources.name = news.name
        """,
        {"described": json.dumps(described)},
    )
    database.execute("""
        MERGE INTO sources USING delivered USING (id)
        WHEN MATCHED THEN UPDATE SET
            position = delivered.position,
            item_key = coalesce(nullif(delivered.item_key, '[]'), sources.item_key),
            inferred = coalesce(nullif(delivered.inferred, '[]'), sources.inferred)
        WHEN NOT MATCHED THEN INSERT VALUES (
            delivered.id, delivered.name, delivered.id, delivered.extent = 'records',
            delivered.position, delivered.item_key, delivered.inferred
        )
    """)


def item_key(database: Database) -> tuple[str, ...]:
    """The names of the columns that identify an item."""
    return next(filter(None, _lists(database, "item_key")), ("item",))


def inferred_layouts(database: Database) -> list[str]:
    """What was inferred about the sources, each sentence once."""
    return list(dict.fromkeys(line for lines in _lists(database, "inferred") for line in lines))


def _lists(database: Database, column: str) -> list[tuple[str, ...]]:
    rows = database.execute(f"SELECT {column} FROM sources GROUP BY ALL ORDER BY min(id)")
    return [tuple(json.loads(text)) for (text,) in rows.fetchall()]
