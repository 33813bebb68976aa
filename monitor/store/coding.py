"""Staged text -> integer codes."""

from collections.abc import Iterator

from monitor.errors import MonitorError
from monitor.store.database import Database

# Far above real use, so reaching one means that a column is mapped to the wrong thing.
LIMITS = {"question": 1_000, "rater": 100_000, "task_type": 1_000, "label": 1_000}
UNTIMED = -(2**62)
BATCH_ROWS = 5_000_000  # a join on more text than this would spill to disk

_ROLES = ("question", "rater", "task_type", "label", "gold")


def coded_batches(database: Database) -> Iterator[str]:
    """Queries with the columns of `answers`. Run each before asking for the next."""
    [(last,)] = database.execute("SELECT coalesce(max(rowid), 0) FROM staged").fetchall()
    for start in range(0, last + 1, BATCH_ROWS):
        database.execute(f"""
            CREATE OR REPLACE TEMP VIEW batch AS FROM staged
            WHERE problem IS NULL AND rowid >= {start} AND rowid < {start + BATCH_ROWS}
        """)
        _code_terms(database)
        yield f"""
            SELECT source_id AS source, line, record, question_id AS question, rater_id AS rater,
                   names.id AS item, task_type_id AS task_type, label_id AS label, gold_id AS gold,
                   time, duration, clip_length, anchor,
                   coalesce(epoch_us(time), {UNTIMED} + (serial << 32) + coalesce(line, 0)) moment,
                   (xor(hash(item), rater_hash) >> 32)::UINTEGER AS tie,
                   false AS superseded
            FROM batch
            JOIN ({_code_items(database)}) AS names ON names.name IS NOT DISTINCT FROM item
            JOIN codes ON codes.source = batch.source AND
                {" AND ".join(f"codes.{each} IS NOT DISTINCT FROM batch.{each}" for each in _ROLES)}
        """
    database.execute("DROP TABLE staged")


def _code_terms(database: Database) -> None:
    """Leaves the table `codes`. These columns have few combinations, so one join codes them all."""
    roles = ", ".join(_ROLES)
    database.execute(
        f"CREATE OR REPLACE TEMP TABLE spellings AS SELECT DISTINCT source, {roles} FROM batch"
    )
    _enforce_limits(database)
    database.execute(f"""
        INSERT INTO terms
        SELECT (SELECT max(id) FROM terms) + row_number() OVER (), text
        FROM (SELECT DISTINCT unnest([{roles}]) AS text FROM spellings)
        ANTI JOIN terms USING (text)
        WHERE text IS NOT NULL;

        CREATE OR REPLACE TEMP TABLE codes AS
        SELECT spellings.*, delivered.id AS source_id, serial, hash(lower(rater)) AS rater_hash,
               {", ".join(f"{role}_term.id AS {role}_id" for role in _ROLES)}
        FROM spellings JOIN delivered ON index = source
        {" ".join(f"JOIN terms {r}_term ON {r}_term.text IS NOT DISTINCT FROM {r}" for r in _ROLES)}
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


def _code_items(database: Database) -> str:
    """A query for the id and name of each item in the batch, and perhaps a few more."""
    [(known,)] = database.execute("SELECT count(*) FROM items").fetchall()
    # Hashes narrow the known items cheaply, and the joins on names then decide.
    # Unlike row_number(), a sequence lets every core insert.
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE named AS SELECT DISTINCT item FROM batch;
        CREATE OR REPLACE TEMP TABLE met AS
        SELECT id, name FROM items SEMI JOIN named ON hash(name) = hash(item);

        CREATE OR REPLACE TEMP SEQUENCE item_ids MINVALUE 0 START {known};
        INSERT INTO items SELECT nextval('item_ids'), item, NULL
        FROM named ANTI JOIN met ON name IS NOT DISTINCT FROM item;
        DROP TABLE named
    """)
    names = f"FROM met UNION ALL SELECT id, name FROM items WHERE id >= {known}"
    if database.execute("SELECT 1 FROM batch WHERE attributes IS NOT NULL LIMIT 1").fetchone():
        database.execute(f"""
            UPDATE items SET attributes = news.attributes
            FROM (SELECT id, min(attributes) AS attributes FROM batch JOIN ({names}) ON name = item
                  WHERE attributes IS NOT NULL GROUP BY id) AS news
            WHERE items.id = news.id AND items.attributes IS DISTINCT FROM news.attributes
        """)
    return names
