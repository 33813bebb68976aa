"""Files without times that hold the same answers: renamed, copied, or exported again.

One such answer in two files may be the rater answering twice. A whole file's worth is not.
"""

from monitor.store.database import Database

_FEWEST_SHARED = 5
_SHARE_OF_THE_EARLIER = 0.95  # a later export may have corrected a few


def join_families(database: Database) -> None:
    """Put each incoming file in the family of any other that it repeats."""
    pairs = _copies(database)
    if not pairs:
        return
    family = dict(database.execute("SELECT id, family FROM sources").fetchall())
    for earlier, later in pairs:
        if (kept := family[earlier]) != (merged := family[later]):
            family = {source: kept if old == merged else old for source, old in family.items()}
    database.execute(
        """
        UPDATE sources SET family = joined.family
        FROM (SELECT unnest(?) AS id, unnest(?) AS family) AS joined WHERE sources.id = joined.id
        """,
        [list(family), list(family.values())],
    )
    database.execute("""
        UPDATE incoming SET scope = family FROM sources
        WHERE id = source AND time IS NULL AND NOT has_records
    """)


def _copies(database: Database) -> list[tuple[int, int]]:
    is_untimed = "time IS NULL AND source IN (SELECT id FROM sources WHERE NOT has_records)"
    read_whole = f"""
        FROM incoming
        WHERE {is_untimed} AND source IN (SELECT id FROM delivered WHERE extent != 'appended')
    """
    if not database.execute(f"{read_whole} LIMIT 1").fetchone():
        return []
    return database.execute(f"""
        WITH untimed AS (
            SELECT source, true AS is_new, question, rater, item, label {read_whole}
            UNION ALL
            SELECT source, false, question, rater, item, label FROM answers WHERE {is_untimed}
        ),
        sizes AS (SELECT source, is_new, count(*) AS size FROM untimed GROUP BY ALL),
        counted AS (
            SELECT *, count(*) AS copies FROM untimed
            WHERE item IN (SELECT item FROM incoming) GROUP BY ALL
        ),
        common AS (
            SELECT earlier.source, earlier.is_new, later.source AS later,
                   sum(least(earlier.copies, later.copies)) AS shared
            FROM counted AS earlier JOIN counted AS later USING (question, rater, item, label)
            WHERE later.is_new
              AND if(earlier.is_new, earlier.source < later.source, earlier.source != later.source)
            GROUP BY ALL
        )
        SELECT source, later FROM common JOIN sizes USING (source, is_new)
        JOIN (SELECT source AS later, size AS later_size FROM sizes WHERE is_new) USING (later)
        WHERE shared >= {_FEWEST_SHARED}
          AND (shared >= {_SHARE_OF_THE_EARLIER} * size OR shared = later_size)
    """).fetchall()
