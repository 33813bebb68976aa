"""What is known of each source: where reading stopped, and under which column mapping."""

import json
from collections.abc import Sequence

from monitor.staging import Delivery, Position
from monitor.store.census import recount
from monitor.store.database import Database
from monitor.store.memos import recall, remember


def read_positions(database: Database, mapping: str) -> dict[str, Position]:
    rows = database.execute("SELECT name, position FROM sources WHERE mapping = ?", [mapping])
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


def current_mapping(database: Database) -> str | None:
    mapping: str | None = recall(database, "mapping")
    return mapping


def switch_mapping(database: Database, mapping: str) -> None:
    """Put away the answers read under other mappings, and bring back any read under this one."""
    restorable = "reason = 'mapping' AND source IN (SELECT id FROM sources WHERE mapping = ?)"
    database.execute("INSERT INTO withdrawn SELECT *, 'mapping' FROM answers")
    database.execute("DELETE FROM answers; DELETE FROM checkpoints")
    database.execute(
        f"INSERT INTO answers SELECT * EXCLUDE reason FROM withdrawn WHERE {restorable}", [mapping]
    )
    database.execute(f"DELETE FROM withdrawn WHERE {restorable}", [mapping])
    recount(database)
    remember(database, "mapping", mapping)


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
        SELECT news.*, $mapping AS mapping, coalesce(sources.id, serial)::INTEGER AS id
        FROM (SELECT unnest(from_json($described, '[{
                  "index": "INTEGER", "serial": "BIGINT", "name": "VARCHAR", "extent": "VARCHAR",
                  "deleted": "VARCHAR[]", "position": "VARCHAR", "item_key": "VARCHAR",
                  "inferred": "VARCHAR"}]'), max_depth := 2)) AS news
        LEFT JOIN sources ON sources.name = news.name AND sources.mapping = $mapping
        """,
        {"described": json.dumps(described), "mapping": current_mapping(database)},
    )
    database.execute("""
        MERGE INTO sources USING delivered USING (id)
        WHEN MATCHED THEN UPDATE SET
            position = delivered.position,
            item_key = coalesce(nullif(delivered.item_key, '[]'), sources.item_key),
            inferred = coalesce(nullif(delivered.inferred, '[]'), sources.inferred)
        WHEN NOT MATCHED THEN INSERT VALUES (
            delivered.id, delivered.name, delivered.mapping, delivered.extent = 'records',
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
    rows = database.execute(
        f"SELECT {column} FROM sources WHERE mapping = ? GROUP BY ALL ORDER BY min(id)",
        [current_mapping(database)],
    )
    return [tuple(json.loads(text)) for (text,) in rows.fetchall()]
