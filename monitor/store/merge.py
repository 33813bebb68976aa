"""Staged rows -> stored answers. Loading anything twice changes nothing, and nothing is lost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from monitor.staging import Delivery
from monitor.store import census
from monitor.store.coding import coded_batches
from monitor.store.copies import join_families
from monitor.store.database import Database
from monitor.store.memory import room_for
from monitor.store.sources import record_deliveries, vanished_files

_ANSWER = ("question", "rater", "item", "time", "label")
MEANING = (*_ANSWER, "task_type", "gold", "duration", "clip_length", "anchor")
_IDENTITY = ("scope", *_ANSWER)
_SLOT = ("scope", "question", "rater", "item")


@dataclass(frozen=True)
class Change:
    """What a merge did."""

    answers: Mapping[tuple[int, int], int] = field(default_factory=dict)  # by question and label
    since: Mapping[int, int] = field(default_factory=dict)  # by question: the first moment touched


def merge_staged(database: Database, deliveries: Sequence[Delivery]) -> Change:
    [(rows,)] = database.execute("SELECT count(*) FROM staged").fetchall()
    with room_for(database, rows):
        return _merge(database, deliveries)


def merge_instalment(database: Database, delivery: Delivery) -> Change:
    """Leaves the memory limit alone, which would empty DuckDB's cache between instalments."""
    return _merge(database, [delivery])


def _merge(database: Database, deliveries: Sequence[Delivery]) -> Change:
    record_deliveries(database, deliveries)
    _replace_rejects(database)
    if not has_answers(database):
        database.execute("DELETE FROM checkpoints")
    return _append(database) if _is_all_new(database, deliveries) else _reconcile(database)


def _is_all_new(database: Database, deliveries: Sequence[Delivery]) -> bool:
    """Whether the staged rows begin or continue the only source, so repeat and correct nothing."""
    if len(deliveries) != 1:
        return False
    if deliveries[0].extent != "appended" or deliveries[0].deleted:
        return not has_answers(database)
    [(source,)] = database.execute("SELECT id FROM delivered").fetchall()
    return not database.execute(f"FROM answers WHERE source != {source} LIMIT 1").fetchone()


def _append(database: Database) -> Change:
    [(last,)] = database.execute("SELECT coalesce(max(rowid), -1) FROM answers").fetchall()
    for batch in coded_batches(database):
        database.execute(f"INSERT INTO answers {batch}")
    added = f"(FROM answers WHERE rowid > {last})"
    census.adjust(database, added=added)
    since = database.execute(f"SELECT question, min(moment) FROM {added} GROUP BY ALL").fetchall()
    return Change(count_by_label(database, added), dict(since))


def _reconcile(database: Database) -> Change:
    database.execute(f"CREATE OR REPLACE TEMP TABLE incoming AS FROM {_scoped('answers')} LIMIT 0")
    for batch in coded_batches(database):
        database.execute(f"INSERT INTO incoming FROM {_scoped(f'({batch})')}")
    join_families(database)
    _follow_moved_files(database)
    _withdraw_outdated(database)
    _drop_known(database)
    database.execute("INSERT INTO answers SELECT * EXCLUDE scope FROM incoming")
    census.adjust(database, added="incoming", removed="outdated")
    # Withdrawing an answer can bring an earlier one on its item back into force.
    since = database.execute("""
        SELECT question, min(moment) FROM (
            SELECT question, moment FROM incoming UNION ALL SELECT question, moment FROM outdated
            UNION ALL SELECT question, moment FROM answers SEMI JOIN outdated USING (item)
        ) GROUP BY question
    """).fetchall()
    change = Change(count_by_label(database, "incoming"), dict(since))
    database.execute("DROP TABLE incoming")
    return change


def _replace_rejects(database: Database) -> None:
    database.execute("""
        CREATE OR REPLACE TEMP TABLE replaced AS
        SELECT id AS source, record FROM staged JOIN delivered ON index = source
        WHERE record IS NOT NULL AND extent = 'records'
        UNION SELECT id, unnest(deleted) FROM delivered;

        DELETE FROM rejects
        WHERE source IN (SELECT id FROM delivered WHERE extent IN ('whole', 'anew'));
        DELETE FROM rejects USING replaced
        WHERE rejects.source = replaced.source AND rejects.record = replaced.record;

        INSERT INTO rejects
        SELECT id, line, record, problem FROM staged JOIN delivered ON index = source
        WHERE problem IS NOT NULL
    """)


def _follow_moved_files(database: Database) -> None:
    """Rows pass to the file that now holds them, so that a correction there replaces them."""
    read_whole = "FROM delivered WHERE extent = 'whole'"
    files = database.execute(f"SELECT id, id = serial AS is_new {read_whole}").fetchall()
    rotated = [source for source, is_new in files if not is_new and len(files) > 1]
    if not files or not (former := rotated + vanished_files(database)):
        return
    held = _scoped(f"(SELECT rowid AS row, * FROM answers WHERE source IN {former})")
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE heirs AS FROM (
            SELECT DISTINCT ON (row) row, held.source AS former, incoming.source, incoming.line
            FROM {held} AS held JOIN incoming ON {same("held", "incoming", _SLOT)}
            WHERE incoming.source IN (SELECT id {read_whole})
            ORDER BY incoming.source != held.source, incoming.source, incoming.line
        ) WHERE source != former;

        UPDATE answers SET source = heirs.source, line = heirs.line
        FROM heirs WHERE answers.rowid = heirs.row;

        DELETE FROM rejects WHERE (source, line, reason) IN (
            SELECT (former, line, reason)
            FROM rejects JOIN (SELECT DISTINCT former, source FROM heirs) USING (source)
            WHERE former NOT IN (SELECT id FROM delivered)
        )
    """)


def _withdraw_outdated(database: Database) -> None:
    """Put away what a source now tells differently. What a file merely lost stays."""
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE outdated AS
        WITH stored AS NOT MATERIALIZED {_scoped("(SELECT rowid AS row, * FROM answers)")},
        unconfirmed AS MATERIALIZED (
            FROM stored
            ANTI JOIN incoming ON {same("stored", "incoming", ("source", "scope", *MEANING))}
            WHERE source IN (SELECT id FROM delivered WHERE extent != 'appended')
        )
        FROM unconfirmed WHERE source IN (SELECT id FROM delivered WHERE extent = 'anew')
        UNION
        FROM unconfirmed SEMI JOIN replaced USING (source, record)
        UNION
        FROM unconfirmed
        SEMI JOIN incoming ON {same("unconfirmed", "incoming", ("source", *_SLOT))} AND (
            unconfirmed.time IS NOT DISTINCT FROM incoming.time
            -- A spreadsheet drops the seconds, or their fraction, when it saves.
            OR date_trunc('second', unconfirmed.time) = incoming.time
            OR date_trunc('minute', unconfirmed.time) = incoming.time
        )
        UNION
        FROM stored
        SEMI JOIN (SELECT id AS source, unnest(deleted) AS record FROM delivered)
            USING (source, record);

        INSERT INTO withdrawn SELECT * EXCLUDE (row, scope), 'changed at the source' FROM outdated;
        DELETE FROM answers WHERE rowid IN (SELECT row FROM outdated)
    """)


def _drop_known(database: Database) -> None:
    """Keep as many copies of an answer as any one source holds."""
    identity = ", ".join(_IDENTITY)
    on_these_items = _scoped("(FROM answers SEMI JOIN incoming USING (item))")
    database.execute(f"""
        DELETE FROM incoming WHERE rowid IN (
            -- Repeats are rare, so only they go through the costly numbering.
            WITH repeats AS (
                SELECT row, copy, row_number() OVER (PARTITION BY {identity}, copy ORDER BY source)
                    AS turn
                FROM (
                    SELECT incoming.rowid AS row, source, {identity},
                           row_number() OVER (PARTITION BY source, {identity} ORDER BY line) AS copy
                    FROM incoming
                    SEMI JOIN (SELECT {identity} FROM incoming GROUP BY ALL HAVING count(*) > 1)
                        AS twice ON {same("incoming", "twice", _IDENTITY)}
                )
            ),
            held AS (
                SELECT {identity}, count(*) AS copies
                FROM {on_these_items}
                GROUP BY ALL
            ),
            -- Appended rows come after those that their file already gave, so repeat none of them.
            own AS (
                SELECT source, {identity}, count(*) AS copies
                FROM {on_these_items}
                WHERE source IN (SELECT id FROM delivered WHERE extent = 'appended')
                GROUP BY ALL
            )
            SELECT incoming.rowid FROM incoming
            LEFT JOIN repeats ON row = incoming.rowid
            LEFT JOIN held ON {same("incoming", "held", _IDENTITY)}
            LEFT JOIN own ON {same("incoming", "own", ("source", *_IDENTITY))}
            WHERE turn > 1 OR coalesce(own.copies, 0) + coalesce(copy, 1) <= held.copies
        )
    """)


def _scoped(answers: str) -> str:
    """With `scope`: the part of the log within which equal answers are the same answer.

    A timed answer is the same in whichever file it stands. An untimed one in an unrelated file is
    the rater answering again, and a live source's record can be deleted on its own.
    """
    return f"""(
        SELECT * EXCLUDE (family, has_records),
               CASE WHEN has_records THEN source || ':' || record
                    WHEN time IS NULL THEN family::VARCHAR END AS scope
        FROM {answers} JOIN (SELECT id AS source, family, has_records FROM sources) USING (source)
    )"""


def has_answers(database: Database) -> bool:
    return database.execute("FROM answers LIMIT 1").fetchone() is not None


def count_by_label(database: Database, answers: str) -> dict[tuple[int, int], int]:
    query = f"SELECT (question, label), count(*) FROM {answers} GROUP BY question, label"
    return dict(database.execute(query).fetchall())


def same(left: str, right: str, columns: Sequence[str]) -> str:
    return " AND ".join(f"{left}.{name} IS NOT DISTINCT FROM {right}.{name}" for name in columns)
