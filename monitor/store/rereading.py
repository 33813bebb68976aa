"""Reading every source afresh: under a new column mapping, or because the lead asked."""

from collections.abc import Collection, Sequence

from monitor.errors import MonitorError
from monitor.staging import Delivery
from monitor.store import census
from monitor.store.database import Database
from monitor.store.merge import MEANING, Change, count_by_label, merge_staged, same
from monitor.wording import counted

RELOAD = "reload asked"  # the memo that `monitor reload` leaves for the next run

# What tells that an answer was read again, unless the edit has changed how that is read.
_TRACED_BY = {"rater": {"rater", "wide"}, "item": {"item"}}
_SELECTING_KEYS = {"label", "question", "question_column", "wide"}


def reload(database: Database, deliveries: Sequence[Delivery]) -> Change:
    """Afterwards the store holds what the sources hold. The rest is withdrawn."""
    change = _replace_answers(database, deliveries)
    database.execute("INSERT INTO withdrawn SELECT *, 'read afresh' FROM unconfirmed")
    return change


def remap(database: Database, deliveries: Sequence[Delivery], edited: Collection[str]) -> Change:
    """Answers that no source still holds cannot take a new meaning. They keep theirs if the edit
    changed none of the others; otherwise it is refused, and the transaction must be undone."""
    change = _replace_answers(database, deliveries)
    takes_the_same_rows = not _SELECTING_KEYS & set(edited)
    if takes_the_same_rows and _reads_as_before(database):
        database.execute("INSERT INTO answers FROM unconfirmed")
        census.recount(database)
        return change
    traces = [column for column, keys in _TRACED_BY.items() if not keys & set(edited)]
    matching = same("unconfirmed", "answers", traces) or "true"
    lost = _count(database, f"unconfirmed ANTI JOIN answers ON {matching}")
    if takes_the_same_rows and len(traces) < len(_TRACED_BY):
        # Items alone do not show that one rater's rows are gone, but their number does.
        kept = ", ".join([*traces, "label"])
        missing = f"(SELECT {kept} FROM former EXCEPT ALL SELECT {kept} FROM answers)"
        lost = max(lost, _count(database, missing))
    if lost:
        raise MonitorError(
            f"The new `{min(edited)}` cannot be applied to {counted(lost, 'stored rating')} that "
            "the sources no longer hold. Restore their files or undo the edit; or run "
            "`monitor reload` to go on without them."
        )
    database.execute("INSERT INTO withdrawn SELECT *, 'mapping' FROM unconfirmed")
    return change


def _replace_answers(database: Database, deliveries: Sequence[Delivery]) -> Change:
    """Leaves the table `unconfirmed`: the former answers that did not come back as they were."""
    database.execute("""
        CREATE OR REPLACE TEMP TABLE former AS SELECT * REPLACE (false AS superseded) FROM answers;
        DELETE FROM answers; DELETE FROM census; DELETE FROM rejects; DELETE FROM checkpoints;
        UPDATE sources SET position = '{}', item_key = '[]', inferred = '[]'
    """)
    if deliveries:
        merge_staged(database, deliveries)
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE unconfirmed AS
        FROM former ANTI JOIN answers ON {same("former", "answers", MEANING)}
    """)
    # What was only read again is no sign that the feed is alive.
    news = "answers ANTI JOIN former USING (question, rater, item, label)"
    return Change(count_by_label(database, news))


def _reads_as_before(database: Database) -> bool:
    """Some answers came back as they were, and none came back changed."""
    confirmed = f"former SEMI JOIN answers ON {same('former', 'answers', MEANING)}"
    altered = f"""
        (FROM answers ANTI JOIN former ON {same("answers", "former", MEANING)})
        SEMI JOIN unconfirmed USING (rater, item)
    """
    return bool(_count(database, confirmed)) and not _count(database, altered)


def _count(database: Database, rows: str) -> int:
    [(count,)] = database.execute(f"SELECT count(*) FROM {rows}").fetchall()
    return int(count)
