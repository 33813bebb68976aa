"""Staged text -> integer codes: the view `coded`, which has the columns of `answers`."""

from monitor.errors import MonitorError
from monitor.store.database import Database

# Far above real use, so reaching one means that a column is mapped to the wrong thing.
LIMITS = {"question": 1_000, "rater": 100_000, "task_type": 1_000, "label": 1_000}

_ROLES = ("question", "rater", "task_type", "label", "gold")
UNTIMED = -(2**62)


def code_staged(database: Database) -> None:
    # These columns have few combinations, so one small join codes them all.
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE spellings AS
        SELECT DISTINCT source, {", ".join(_ROLES)} FROM staged WHERE problem IS NULL
    """)
    _enforce_limits(database)
    _add_terms(database)
    _add_items(database)
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE codes AS
        SELECT spellings.*, delivered.id AS source_id, serial, hash(lower(rater)) AS rater_hash,
               {", ".join(f"{role}_term.id AS {role}_id" for role in _ROLES)}
        FROM spellings JOIN delivered ON index = source
        {" ".join(f"JOIN terms {r}_term ON {r}_term.text IS NOT DISTINCT FROM {r}" for r in _ROLES)}
    """)
    database.execute(f"""
        CREATE OR REPLACE TEMP VIEW coded AS
        SELECT source_id AS source, line, record, question_id AS question, rater_id AS rater,
               items.id AS item, task_type_id AS task_type, label_id AS label, gold_id AS gold,
               time, duration, clip_length, anchor,
               coalesce(epoch_us(time), {UNTIMED} + (serial << 32) + coalesce(line, 0)) AS moment,
               (xor(hash(item), rater_hash) >> 32)::UINTEGER AS tie,
               false AS superseded
        FROM staged
        JOIN items ON items.name IS NOT DISTINCT FROM item
        JOIN codes ON codes.source = staged.source AND
            {" AND ".join(f"codes.{role} IS NOT DISTINCT FROM staged.{role}" for role in _ROLES)}
        WHERE problem IS NULL
    """)


def _enforce_limits(database: Database) -> None:
    for role, limit in LIMITS.items():
        within = "question" if role == "label" else "NULL::INTEGER"
        crowded = database.execute(f"""
            SELECT count(DISTINCT {role}) AS values, min({role}) FROM spellings
            GROUP BY {within} HAVING values > {limit}
        """).fetchone()
        if crowded:
            raise MonitorError(
                f"There are {crowded[0]:,} different {role.replace('_', ' ')}s, such as "
                f"{crowded[1][:40]!r}, and the limit is {limit:,}. "
                f"Name the right column with --{role.replace('_', '-')}."
            )


def _add_terms(database: Database) -> None:
    database.execute(f"""
        INSERT INTO terms
        SELECT (SELECT max(id) FROM terms) + row_number() OVER (), text
        FROM (SELECT DISTINCT unnest([{", ".join(_ROLES)}]) AS text FROM spellings)
        ANTI JOIN terms USING (text)
        WHERE text IS NOT NULL
    """)


def _add_items(database: Database) -> None:
    database.execute("""
        INSERT INTO items
        SELECT (SELECT count(*) FROM items) + row_number() OVER () - 1, item, NULL
        FROM (SELECT DISTINCT item FROM staged WHERE problem IS NULL)
        ANTI JOIN items ON name IS NOT DISTINCT FROM item
    """)
    if database.execute("SELECT 1 FROM staged WHERE attributes IS NOT NULL LIMIT 1").fetchone():
        database.execute("""
            UPDATE items SET attributes = news.attributes
            FROM (SELECT item, min(attributes) AS attributes FROM staged
                  WHERE problem IS NULL AND attributes IS NOT NULL GROUP BY item) AS news
            WHERE name = item AND items.attributes IS DISTINCT FROM news.attributes
        """)
